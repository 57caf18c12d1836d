// SPDX-License-Identifier: GPL-2.0
//! pushpop on crossbeam-deque. ../race describes the command line.

use crossbeam_deque::{Stealer, Worker};
use std::sync::atomic::{compiler_fence, AtomicU32, Ordering};
use std::time::Instant;

const BURST: u64 = 256;

/// The deque shrinks when it is a quarter full. Tasks that stay in it prevent that.
const BALLAST: u64 = 200;

const VARIANTS: [&str; 6] = [
    "alone lifo",
    "alone lifo-unresized",
    "thief lifo",
    "thief lifo-batch",
    "thief fifo",
    "thief fifo-batch",
];

#[repr(align(256))]
struct Stage(AtomicU32);

extern "C" {
    fn sched_setaffinity(pid: i32, size: usize, set: *const u64) -> i32;
}

fn pin(cpu: usize) {
    let mut set = [0u64; 16];
    set[cpu / 64] = 1 << (cpu % 64);
    assert_eq!(unsafe { sched_setaffinity(0, 128, set.as_ptr()) }, 0);
}

fn deque(variant: &str) -> Worker<u64> {
    if variant.starts_with("fifo") {
        Worker::new_fifo()
    } else {
        Worker::new_lifo()
    }
}

fn rob(victim: &Stealer<u64>, variant: &str, stage: &Stage) -> u64 {
    let (own, batch) = (deque(variant), variant.ends_with("batch"));
    let mut stolen = 0;

    stage.0.store(1, Ordering::SeqCst);
    while stage.0.load(Ordering::Relaxed) == 1 {
        if !batch {
            stolen += victim.steal().is_success() as u64;
        } else if victim.steal_batch_and_pop(&own).is_success() {
            stolen += 1 + std::iter::from_fn(|| own.pop()).count() as u64;
        }
    }
    stolen
}

/// Gives the number popped. It pops no more than it pushed, so any ballast stays.
fn pushpop(owner: &Worker<u64>, tasks: u64) -> u64 {
    let (mut left, mut popped) = (tasks, 0);

    while left > 0 {
        let burst = left.min(BURST);
        for _ in 0..burst {
            owner.push(left);
            left -= 1;
            compiler_fence(Ordering::SeqCst);
        }
        let end = popped + burst;
        while popped < end && owner.pop().is_some() {
            popped += 1;
            compiler_fence(Ordering::SeqCst);
        }
    }
    popped
}

fn run(variant: &str, tasks: u64, cpus: &[usize]) -> (f64, f64) {
    let (owner, stage) = (deque(variant), Stage(AtomicU32::new(0)));
    let victim = owner.stealer();

    if variant.ends_with("unresized") {
        (0..BALLAST).for_each(|task| owner.push(task));
    }
    std::thread::scope(|scope| {
        let thief = cpus.get(1).map(|&cpu| {
            let (victim, stage) = (&victim, &stage);
            scope.spawn(move || {
                pin(cpu);
                rob(victim, variant, stage)
            })
        });
        pin(cpus[0]);
        while thief.is_some() && stage.0.load(Ordering::SeqCst) == 0 {
            std::thread::yield_now();
        }

        let start = Instant::now();
        let popped = pushpop(&owner, tasks);
        let ns = start.elapsed().as_nanos() as f64;

        stage.0.store(2, Ordering::SeqCst);
        let stolen = thief.map_or(0, |thief| thief.join().unwrap());
        assert_eq!(popped + stolen, tasks);
        (ns / (tasks + popped) as f64, stolen as f64 / tasks as f64)
    })
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();

    if words.len() < 4 {
        println!("{}", VARIANTS.join("\n"));
        return;
    }
    let tasks: u64 = words[2].parse().unwrap();
    let cpus: Vec<usize> = words[3..].iter().map(|cpu| cpu.parse().unwrap()).collect();
    run(&words[1], tasks / 8, &cpus);
    let (ns, stolen) = run(&words[1], tasks, &cpus);
    println!("{ns} {stolen}");
}
