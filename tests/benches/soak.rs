//! The long soak: 100,000 calls with 1,000 faults.

fn main() {
    let footprints = paddock_tests::soak(100_000);
    println!("{:>8}{:>14}{:>13}{:>10}", "calls", "memory, KiB", "descriptors", "children");
    for (tenth, it) in footprints.iter().enumerate() {
        let calls = (tenth + 1) * 10_000;
        println!("{calls:>8}{:>14}{:>13}{:>10}", it.memory_kib, it.descriptors, it.children);
    }
}
