//! Builds the runtime and its stubs, and writes the table of files that `src/lib.rs` includes.
//!
//! Stable cargo cannot depend on another package's shared library, hence the nested cargo.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use scorep_paradigm::{PARADIGMS, Preload};

const MEASUREMENT: &str = "libscorep_measurement.so";

struct Bundle {
    workspace: PathBuf,
    out: PathBuf,
    /// The stubs' directory for the target's architecture.
    machine: PathBuf,
    /// Where each file is now, by its path below the installation prefix.
    files: BTreeMap<String, PathBuf>,
}

fn main() -> Result<()> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let workspace = package.ancestors().nth(2).context("no workspace above the package")?;
    let mut bundle = Bundle {
        workspace: workspace.to_owned(),
        out: env::var("OUT_DIR")?.into(),
        machine: workspace.join("runtime/stubs").join(env::var("CARGO_CFG_TARGET_ARCH")?),
        files: BTreeMap::new(),
    };
    watch(&package.join("build.rs"));
    // Clippy links no program, and cargo keeps its build script output apart from real builds'.
    if !env::var("RUSTC_WORKSPACE_WRAPPER").is_ok_and(|wrapper| wrapper.contains("clippy")) {
        let measurement = bundle.add_measurement()?;
        bundle.add_stubs(&measurement)?;
        bundle.add_preloads(&measurement)?;
        bundle.add_tree("runtime", "include")?;
        bundle.add_tree("runtime", "share")?;
        bundle.add_tree("wrappers", "lib")?;
        bundle.add_tree("wrappers", "share")?;
    }
    bundle.write_table()
}

impl Bundle {
    /// Enters a file in the table, and returns the place where it must be created.
    fn add(&mut self, installed: &str) -> Result<PathBuf> {
        let path = self.out.join(installed);
        fs::create_dir_all(path.parent().context("a bundled file needs a directory")?)?;
        self.files.insert(installed.to_owned(), path.clone());
        Ok(path)
    }

    fn add_measurement(&mut self) -> Result<PathBuf> {
        println!("cargo::rerun-if-env-changed=RUNTIME_BUILD_DIR");
        let build_dir =
            env::var_os("RUNTIME_BUILD_DIR").map_or_else(|| self.out.join("build"), PathBuf::from);
        let mut products = build_dir.clone();
        let mut cargo = Command::new(env::var("CARGO")?);
        cargo
            .current_dir(&self.workspace)
            .args(["rustc", "--lib", "--package=scorep-measurement", "--profile=runtime"])
            .env("CARGO_TARGET_DIR", &build_dir)
            .env("CARGO_BUILD_BUILD_DIR", &build_dir)
            .env_remove("CARGO_BUILD_TARGET")
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .env_remove("CLIPPY_ARGS");
        let target = env::var("TARGET")?;
        if target != env::var("HOST")? {
            cargo.args(["--target", &target]);
            products.push(target);
        }
        products.push("runtime");
        run(cargo.arg("--").arg(format!("-Clink-arg={}", library_flags(MEASUREMENT))))?;

        self.watch_sources(&products.join(MEASUREMENT).with_extension("d"))?;
        let library = self.add(&format!("lib/{MEASUREMENT}"))?;
        fs::copy(products.join(MEASUREMENT), &library)?;
        Ok(library)
    }

    /// Watches the sources in cargo's Makefile-style dependency file, and their manifests.
    fn watch_sources(&self, dependency_file: &Path) -> Result<()> {
        let rule = fs::read_to_string(dependency_file)
            .with_context(|| format!("cannot read {}", dependency_file.display()))?
            .replace("\\ ", "\0");
        let (_, sources) = rule.split_once(": ").context("cargo listed no sources")?;
        let mut paths = BTreeSet::from([self.workspace.join("Cargo.lock")]);
        for source in sources.split_whitespace() {
            let source = self.workspace.join(source.replace('\0', " "));
            // Generated sources are newer than this run's start, and would cause another run.
            if !dependency_file.parent().is_some_and(|products| source.starts_with(products)) {
                paths.extend(source.ancestors().map(|directory| directory.join("Cargo.toml")));
                paths.insert(source);
            }
        }
        paths.iter().filter(|path| path.exists()).for_each(|path| watch(path));
        Ok(())
    }

    fn add_stubs(&mut self, measurement: &Path) -> Result<()> {
        let stubs = self.workspace.join("runtime/stubs");
        watch(&stubs);
        let object = self.add("lib/scorep/object.o")?;
        let mut assembler = c_compiler()?;
        assembler.arg("-I").arg(&self.machine);
        run(assembler.arg("-c").arg(stubs.join("object.S")).arg("-o").arg(object))?;
        fs::write(self.out.join("mpi_symbols.h"), mpi_symbols())?;
        for source in entries(&stubs.join("adapters"))? {
            if source.extension().is_some_and(|extension| extension == "c") {
                self.add_adapter(&source, measurement)?;
            }
        }
        Ok(())
    }

    /// Builds an adapter's library and the empty twin that programs are linked with.
    fn add_adapter(&mut self, source: &Path, measurement: &Path) -> Result<()> {
        let adapter = source.file_stem().context("an adapter needs a name")?.display();
        let name = scorep_paradigm::library(&adapter.to_string());

        let mut library = shared_library(&name, &self.add(&format!("lib/{name}"))?)?;
        // With this flag, an exception or a cancellation runs the clean-ups of C frames.
        library.arg("-fexceptions").arg("-I").arg(&self.out).arg("-I").arg(&self.machine);
        library.arg(source).args(["-Wl,-rpath,$ORIGIN", "-Wl,--push-state,--no-as-needed"]);
        library.arg(measurement).arg("-Wl,--pop-state");
        let maps = [source.with_extension("map"), self.machine.join(format!("{adapter}.map"))];
        if let Some(exports) = maps.iter().find(|map| map.exists()) {
            library.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(exports);
        }
        run(&mut library)?;

        let twin = self.add(&format!("lib/scorep/link/{name}"))?;
        // It intercepts nothing: no other library has its names.
        if source.ends_with("user.c") {
            return Ok(fs::copy(self.out.join("lib").join(&name), twin).map(drop)?);
        }
        let mut twin = shared_library(&name, &twin)?;
        run(twin.args(["-nostdlib", "-x", "c", "/dev/null"]))
    }

    /// The libraries by which `scorep-run` and `scorep-preload-init` enter a plain program.
    fn add_preloads(&mut self, measurement: &Path) -> Result<()> {
        let stubs = self.workspace.join("runtime/stubs");
        let mut library = |name| shared_library(name, &self.add(&format!("lib/{name}"))?);
        let mut constructor = library("libscorep_constructor.so")?;
        run(constructor
            .arg(stubs.join("constructor.c"))
            .arg(measurement)
            .arg("-Wl,-rpath,$ORIGIN"))?;

        let sources = ["gate.c", "choice.c", "process.c"].map(|it| stubs.join("run").join(it));
        let mut gate = library("libscorep_run.so")?;
        fs::write(self.out.join("paradigms.h"), paradigms())?;
        // Without built-ins, the compiler turns no loop into a call of the C library.
        run(gate.args(["-fno-builtin", "-Wl,-z,initfirst", "-I"]).arg(&self.out).args(sources))
    }

    /// Adds whatever `<base>/<top>` holds as `<prefix>/<top>`.
    fn add_tree(&mut self, base: &str, top: &str) -> Result<()> {
        let base = self.workspace.join(base);
        let mut pending = entries(&base.join(top))?;
        if !pending.is_empty() {
            watch(&base.join(top));
        }
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(entries(&path)?);
            } else {
                self.files.insert(path.strip_prefix(&base)?.display().to_string(), path);
            }
        }
        Ok(())
    }

    fn write_table(&self) -> Result<()> {
        let mut hasher = DefaultHasher::new();
        let mut rows = String::new();
        for (installed, path) in &self.files {
            (installed, fs::read(path)?).hash(&mut hasher);
            rows += &format!("File {{ path: {installed:?}, bytes: include_bytes!({path:?}) }},\n");
        }
        fs::write(self.out.join("files.rs"), format!("&[\n{rows}]"))?;
        println!("cargo::rustc-env=BUNDLE_HASH={:016x}", hasher.finish());
        Ok(())
    }
}

fn mpi_symbols() -> String {
    let symbols = scorep_mpi_table::functions().flat_map(|function| function.symbols());
    symbols.enumerate().map(|(number, name)| format!("SYMBOL({number}, {name})\n")).collect()
}

fn paradigms() -> String {
    let text = |text: Option<&str>| text.map_or("NULL".into(), |text| format!("{text:?}"));
    let (mut optional, mut constant) = (String::new(), String::new());
    for (name, preload) in PARADIGMS.iter().filter_map(|row| Some((row.adapter?, row.preload))) {
        match preload {
            Preload::Never => {}
            Preload::Always => constant += &format!(" X({name})"),
            Preload::IfEvident { libraries, symbol, section } => {
                optional +=
                    &format!(" X({name}, {libraries:?}, {}, {})", text(symbol), text(section));
            }
        }
    }
    format!("#define IF_EVIDENT(X){optional}\n#define ALWAYS(X){constant}\n")
}

/// Probes point into our libraries, so they are never unloaded; and a lazy binding would run the
/// dynamic linker inside a hook or a signal handler.
fn library_flags(soname: &str) -> String {
    format!("-Wl,-soname,{soname},-z,nodelete,-z,now")
}

fn shared_library(soname: &str, output: &Path) -> Result<Command> {
    let mut command = c_compiler()?;
    command.arg("-shared").arg(library_flags(soname)).arg("-o").arg(output);
    Ok(command)
}

fn c_compiler() -> Result<Command> {
    let mut build = cc::Build::new();
    build.opt_level(2).debug(false).pic(true).inherit_rustflags(false);
    Ok(build.try_get_compiler()?.to_command())
}

/// A directory that does not exist has no entries.
fn entries(directory: &Path) -> Result<Vec<PathBuf>> {
    if !directory.exists() {
        return Ok(Vec::new());
    }
    fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect()
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed ({status})");
    Ok(())
}
