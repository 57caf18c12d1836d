// SPDX-License-Identifier: GPL-2.0
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;

/**
 * Builds a heap of a known shape: java Heap SHAPE OBJECTS ACTION.
 *
 * SHAPE is one of these:
 *
 *   list, tree, array   that alone
 *   mixed               a third of each
 *   weak                a list with a weak reference to each link
 *   class-value         a list that a ClassValue holds
 *   weakly-held         a list that only a weak reference holds
 *   dropped             a list that nothing holds
 *   dropped-both        a tree and a list a twentieth of its size, which nothing holds
 *
 * ACTION is "collect" for three full collections, "wait" to print "ready" and wait for standard
 * input to end, or the name of a dump.
 */
public class Heap {
    static Link list;
    static Node tree;
    static Object[] array;
    static Object holder;
    static final String SECRET = "not-for-any-output";

    static Node grow(int nodes) {
        if (nodes == 0)
            return null;
        Node node = new Node();
        node.left = grow(nodes / 2);
        node.right = grow((nodes - 1) / 2);
        return node;
    }

    static Link chain(int links) {
        Link head = null;
        for (int i = 0; i < links; i++)
            head = new Link(head);
        return head;
    }

    static void build(String shape, int objects) {
        boolean mixed = shape.equals("mixed");
        int each = mixed ? objects / 3 : objects;

        if (mixed || shape.equals("list"))
            list = chain(each);
        if (shape.equals("dropped"))
            chain(each);
        if (shape.equals("dropped-both")) {
            grow(each);
            chain(each / 20);
        }
        if (shape.equals("weakly-held"))
            holder = new WeakReference<>(chain(each));
        if (shape.equals("class-value")) {
            ClassValue<Link> value = new ClassValue<>() {
                protected Link computeValue(Class<?> type) {
                    return chain(each);
                }
            };
            value.get(Heap.class);
            holder = value;
        }
        if (shape.equals("weak")) {
            array = new Object[each];
            for (int i = 0; i < each; i++)
                array[i] = new WeakReference<>(list = new Link(list));
        }
        if (mixed || shape.equals("tree"))
            tree = grow(each);
        if (mixed || shape.equals("array")) {
            array = new Object[each];
            for (int i = 0; i < each; i++)
                array[i] = new Link(null);
        }
    }

    public static void main(String[] arguments) throws Exception {
        build(arguments[0], Integer.parseInt(arguments[1]));
        if (arguments[2].equals("collect")) {
            for (int i = 0; i < 3; i++)
                System.gc();
        } else if (arguments[2].equals("wait")) {
            System.out.println("ready");
            System.in.read();
        } else {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpHeap(arguments[2], true);
        }
    }
}

class Link {
    final Link next;
    int value;

    Link(Link next) {
        this.next = next;
    }
}

class Node {
    Node left, right;
}
