fn main() -> std::process::ExitCode {
    let path = std::env::args().nth(2).unwrap_or_default();
    match drape::cli::info::surface_info(path.as_ref()) {
        Ok(info) => println!("{}", serde_json::to_string_pretty(&info).unwrap_or_default()),
        Err(error) => {
            eprintln!("{error}");
            return 1.into();
        }
    }
    0.into()
}
