//! Whether a program can be stopped before all of its own code.
//!
//! The preloaded library stops it before constructors and `main`. Code that the loader runs earlier
//! would run once for all forks, and could carry something from one to the next.

use std::path::Path;

use object::read::elf::{ElfFile64, ProgramHeader};
use object::{
    Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, SymbolIndex, elf,
};

type Elf<'a> = ElfFile64<'a, object::Endianness>;

/// A program of a first course is far smaller, and a larger one is not worth reading.
const MAX_SIZE: u64 = 1 << 20;
const SYSTEM_LOADERS: &[&[u8]] = &[
    b"/lib64/ld-linux-x86-64.so.2",
    b"/lib/ld-linux-aarch64.so.1",
];
/// Marks that linkers export, and that no library calls.
const LINKER_MARKS: &[&str] = &["_end", "_edata", "__bss_start", "_IO_stdin_used"];

pub fn runs_nothing_while_loading(path: &Path) -> bool {
    if !path.metadata().is_ok_and(|file| file.len() <= MAX_SIZE) {
        return false;
    }
    let bytes = std::fs::read(path).unwrap_or_default();
    Elf::parse(&*bytes).is_ok_and(|file| {
        has_system_loader(&file)
            && !has_resolver(&file)
            && !replaces_library_symbol(&file)
            && !has_own_preinit(&file)
    })
}

fn has_system_loader(file: &Elf) -> bool {
    let mut segments = file.elf_program_headers().iter();
    let loader =
        segments.find_map(|segment| segment.interpreter(file.endian(), file.data()).ok()?);
    loader.is_some_and(|loader| SYSTEM_LOADERS.contains(&loader))
}

/// The symbol of each dynamic relocation of these types, if it has one.
fn relocations(file: &Elf, types: [elf::RelocationType; 2]) -> Vec<Option<SymbolIndex>> {
    let mut symbols = Vec::new();
    for (_, relocation) in file.dynamic_relocations().into_iter().flatten() {
        if matches!(relocation.flags(), RelocationFlags::Elf { r_type } if types.contains(&r_type))
        {
            symbols.push(match relocation.target() {
                RelocationTarget::Symbol(index) => Some(index),
                _ => None,
            });
        }
    }
    symbols
}

/// The loader calls the function that chooses an `ifunc`.
fn has_resolver(file: &Elf) -> bool {
    !relocations(file, [elf::R_X86_64_IRELATIVE, elf::R_AARCH64_IRELATIVE]).is_empty()
}

/// A library that starts up would call the program's `malloc`, say, in place of its own.
fn replaces_library_symbol(file: &Elf) -> bool {
    // A variable such as `stdout` is merely copied from its library.
    let copied = relocations(file, [elf::R_X86_64_COPY, elf::R_AARCH64_COPY]);
    file.dynamic_symbols().any(|symbol| {
        symbol.is_global()
            && !symbol.is_undefined()
            && !copied.contains(&Some(symbol.index()))
            && !symbol.name().is_ok_and(|name| LINKER_MARKS.contains(&name))
    })
}

/// The one early function allowed is the address sanitizer's, from its shared library.
fn has_own_preinit(file: &Elf) -> bool {
    let sanitizer = file
        .dynamic_symbols()
        .find(|symbol| symbol.is_undefined() && symbol.name() == Ok("__asan_init"));
    let allowed = sanitizer.map(|symbol| symbol.address().to_ne_bytes());
    file.sections().any(|section| {
        let is_preinit =
            section.elf_section_header().sh_type.get(file.endian()) == elf::SHT_PREINIT_ARRAY;
        is_preinit && !allowed.is_some_and(|address| section.data() == Ok(&address[..]))
    })
}
