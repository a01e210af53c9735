//! Verdicts kept between calls, under `$XDG_CACHE_HOME/bareme`. A cache that cannot be read or
//! written only costs time, so its failures are silent.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::model::outcome::Verdicts;

pub struct Cache(Option<PathBuf>);

impl Cache {
    pub fn of_user() -> Self {
        let named = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        Self(
            named
                .or_else(|| Some(env::home_dir()?.join(".cache")))
                .map(|root| root.join("bareme")),
        )
    }

    pub fn folder(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    fn path(&self, key: blake3::Hash) -> Option<PathBuf> {
        Some(
            self.folder()?
                .join(format!("results/{}.json", key.to_hex())),
        )
    }

    pub fn get(&self, key: blake3::Hash) -> Option<Verdicts> {
        serde_json::from_slice(&fs::read(self.path(key)?).ok()?).ok()
    }

    pub fn put(&self, key: blake3::Hash, verdicts: &Verdicts) -> Option<()> {
        let path = self.path(key)?;
        let folder = path.parent()?;
        fs::create_dir_all(folder).ok()?;
        let draft = tempfile::NamedTempFile::new_in(folder).ok()?;
        fs::write(&draft, serde_json::to_vec(verdicts).ok()?).ok()?;
        draft.persist(path).ok().map(drop)
    }
}
