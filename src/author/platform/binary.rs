//! The copy of the grader that an export carries, and whether a platform could start it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use object::read::elf::ElfFile64;
use object::{Architecture, LittleEndian, Object};

use crate::model::error::{Error, Result};
use crate::model::messages::{Message, message};

/// A release of the GNU C library: 2.35 is `(2, 35)`.
pub type Glibc = (u32, u32);

pub struct Binary {
    pub content: Arc<[u8]>,
    is_x86_64: bool,
    /// `None` when it is linked statically.
    needs: Option<Glibc>,
}

impl Binary {
    pub fn read(path: &Path) -> Result<Self> {
        let not_a_program =
            || Error::call(message!("binary-not-linux", path = path.to_string_lossy()));
        if !fs::metadata(path)
            .map_err(|cause| Error::unreadable(path, cause))?
            .is_file()
        {
            return Err(not_a_program());
        }
        let content: Arc<[u8]> = fs::read(path)
            .map_err(|cause| Error::unreadable(path, cause))?
            .into();
        let elf = ElfFile64::<LittleEndian>::parse(&*content).map_err(|_| not_a_program())?;
        let is_x86_64 = elf.architecture() == Architecture::X86_64;
        let needs = newest_glibc(&elf).map_err(|_| not_a_program())?;
        Ok(Self {
            content,
            is_x86_64,
            needs,
        })
    }

    /// Why it may not start on a platform that has this C library.
    pub fn doubts(&self, offered: Glibc) -> Vec<Message> {
        let dotted = |(major, minor): Glibc| format!("{major}.{minor}");
        let too_new = (self.needs.filter(|&needs| needs > offered)).map(|needs| {
            message!(
                "binary-too-new",
                needs = dotted(needs),
                offered = dotted(offered)
            )
        });
        too_new
            .into_iter()
            .chain((!self.is_x86_64).then(|| message!("binary-other-processor")))
            .collect()
    }
}

fn newest_glibc(elf: &ElfFile64<LittleEndian>) -> object::Result<Option<Glibc>> {
    let (sections, data) = (elf.elf_section_table(), elf.data());
    let Some((libraries, link)) = sections.gnu_verneed(LittleEndian, data)? else {
        return Ok(None);
    };
    let names = sections.strings(LittleEndian, data, link)?;
    let mut newest = None;
    for library in libraries {
        for version in library?.1 {
            newest = newest.max(release(version?.name(LittleEndian, names)?));
        }
    }
    Ok(newest)
}

fn release(name: &[u8]) -> Option<Glibc> {
    let mut numbers = str::from_utf8(name)
        .ok()?
        .strip_prefix("GLIBC_")?
        .split('.')
        .flat_map(str::parse);
    Some((numbers.next()?, numbers.next()?))
}
