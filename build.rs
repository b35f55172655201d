fn main() {
    // These folders are compiled in, so a new file in one of them must trigger a build.
    println!("cargo::rerun-if-changed=migrations");
    println!("cargo::rerun-if-changed=config");
}
