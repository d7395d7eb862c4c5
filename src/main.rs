fn main() -> std::process::ExitCode {
    flipbake::cli::main()
}
