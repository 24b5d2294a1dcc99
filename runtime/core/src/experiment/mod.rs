//! The experiment directory.

mod conclusion;
mod directory;
mod lineage;
mod start_files;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use scorep_config::Settings;
use scorep_merge::Unfinished;

pub use self::conclusion::{announce_partial, conclude, warn_once_a_job};
pub use self::lineage::ancestors;
use crate::containment::WriteSignalsOff;
use crate::{messages, snapshot};

#[derive(Clone)]
pub struct Experiment {
    path: PathBuf,
    /// The directory's inode, if this process can see it.
    inode: Option<u64>,
}

impl Experiment {
    /// Makes the directory with its start-up files, unless the settings ask for none. One process
    /// of a job does this, so it also gives the advice on settings.
    pub fn create(settings: &Settings, start_directory: &Path) -> Result<Option<Self>, String> {
        settings.near_misses().into_iter().chain(settings.unsupported()).for_each(messages::warn);
        if !settings.records_anything() && !settings.force_cfg_files {
            return Ok(None);
        }
        let path = match &settings.experiment_directory {
            Some(name) => directory::create_named(
                &lineage::spare_ancestors(start_directory.join(name)),
                settings.overwrite_experiment_directory,
            )?,
            None => directory::create_unnamed(start_directory)?,
        };
        if settings.verbose {
            messages::say(format_args!("experiment directory: {}", path.display()));
        }
        let _signals = WriteSignalsOff::new();
        if let Err(cause) = start_files::write(&path, settings) {
            messages::warn(format_args!(
                "cannot write the settings to '{}'\n  cause: {cause}",
                path.display()
            ));
        }
        Ok(Some(Self::at(path)))
    }

    /// The directory that exists at `path`.
    pub fn at(path: PathBuf) -> Self {
        let inode = fs::metadata(&path).ok().map(|metadata| metadata.ino());
        Self { path, inode }
    }

    /// A name beside the directory that is yet to be made, and that no other process uses.
    pub fn provisional_path(settings: &Settings, start_directory: &Path) -> PathBuf {
        let name = settings.experiment_directory.as_deref().unwrap_or(Path::new("scorep"));
        let own = format!(".scorep-{}-{}", snapshot::host_name(), std::process::id());
        start_directory.join(name).with_file_name(own)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn profile_path(&mut self, settings: &Settings) -> PathBuf {
        self.follow_rename();
        self.path.join(Self::profile_name(settings))
    }

    pub fn profile_name(settings: &Settings) -> String {
        format!("{}.cubex", settings.profiling_base_name)
    }

    pub fn unfinished(&mut self) -> Unfinished {
        self.follow_rename();
        Unfinished::of(&self.path)
    }

    pub fn trace_anchor(&mut self) -> PathBuf {
        self.follow_rename();
        self.path.join("traces.otf2")
    }

    /// A later run that was given the same name has moved our directory aside, and must keep its own.
    /// One that is gone is made again.
    fn follow_rename(&mut self) {
        let is_ours = |path: &Path| {
            fs::metadata(path).is_ok_and(|metadata| Some(metadata.ino()) == self.inode)
        };
        if self.inode.is_none() || is_ours(&self.path) {
            return;
        }
        let siblings =
            self.path.parent().and_then(|parent| fs::read_dir(parent).ok()).into_iter().flatten();
        if let Some(moved) =
            siblings.flatten().map(|sibling| sibling.path()).find(|path| is_ours(path))
        {
            self.path = moved;
        } else if directory::make(&self.path).is_ok() {
            let path = self.path.display();
            messages::warn(format_args!("'{path}' was removed during the run, and is made again"));
        }
    }
}
