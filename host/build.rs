//! The macro that embeds these folders notices a changed file, but not a new one.

fn main() {
    for folder in ["console", "sdks", "templates", "wit"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
