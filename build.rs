//! Gives the Windows programs their icon and version information.

fn main() {
    println!("cargo::rerun-if-changed=assets/icon.ico");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        let mut resources = winresource::WindowsResource::new();
        resources
            .set_icon("assets/icon.ico")
            .set("ProductName", "Ganiview")
            .set("FileDescription", "Ganiview");
        // A cross-check from another system may have no resource compiler, and the programs work
        // without.
        if let Err(error) = resources.compile() {
            println!("cargo::warning=the icon and version information are left out: {error}");
        }
    }
}
