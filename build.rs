//! Sets `cfg(optimised)`, which the kernels inline under. Without optimisation, inlined functions share no
//! stack, and one kernel would need over 4 MB of it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
