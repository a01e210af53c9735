//! Turns the bytes of a teacher's or a student's file into text. Nothing else does.

use super::stray_byte;
use crate::model::source::{File, Sources};

impl File {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&source(&self.content)).into_owned()
    }
}

impl Sources {
    /// A text to edit: [`Self::with_text`] gives back the bytes that are not UTF-8.
    pub fn text_with_bytes(&self, name: &str) -> Option<String> {
        self.content(name).map(|content| output(content))
    }

    pub fn with_text(&self, name: &str, text: &str) -> Self {
        let mut sources = self.clone();
        for (_, content) in sources.files.iter_mut().filter(|(own, _)| own == name) {
            *content = stray_byte::restored(text).into();
        }
        sources
    }
}

/// UTF-8, or what a byte order mark says, with `\n` for line ends. `None` for anything else.
pub fn text(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        return None;
    }
    // Beside real line ends, a lone carriage return is one that a program prints.
    let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
    Some(text.replace(line_end, "\n"))
}

/// What a program prints. Each byte that is not UTF-8 is kept, since it may be an accent as well as garbage.
pub fn output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().flat_map(stray_byte::mark));
    }
    text
}

/// Text for a person to read, as against the bytes of a picture or of a record.
pub fn readable_text(bytes: &[u8]) -> Option<String> {
    text(bytes).filter(|text| !has_binary_controls(text.as_bytes()))
}

/// A source as tools get it: in UTF-8, and with `\n` wherever a compiler sees a line end. One that
/// cannot be decoded keeps its own bytes, which a C compiler passes through.
pub fn source(bytes: &[u8]) -> Vec<u8> {
    let decoded = text(bytes);
    if decoded.is_none() && bytes.contains(&0) {
        return bytes.to_vec();
    }
    let mut source = without_crlf(decoded.as_ref().map_or(bytes, String::as_bytes));
    for byte in &mut source {
        if *byte == b'\r' {
            *byte = b'\n';
        }
    }
    source
}

pub fn without_crlf(bytes: &[u8]) -> Vec<u8> {
    let kept = (0..bytes.len()).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
    kept.map(|at| bytes[at]).collect()
}

/// Whether it holds a control character that no program prints for a person to read.
pub fn has_binary_controls(bytes: &[u8]) -> bool {
    let is_binary =
        |byte: &u8| byte.is_ascii_control() && !b"\x07\x08\t\n\x0c\r\x1b".contains(byte);
    bytes.iter().any(is_binary)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_save_a_text_gives_the_same() {
        let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            "\u{feff}é\r\nb\r\n"
                .encode_utf16()
                .flat_map(order)
                .collect()
        };
        for saved in [
            "é\nb\n".into(),
            "\u{feff}é\r\nb\r\n".into(),
            "é\rb\r".into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ] {
            assert_eq!(text(&saved).as_deref(), Some("é\nb\n"));
            assert_eq!(source(&saved), "é\nb\n".as_bytes());
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_come_back_as_they_were() {
        let bytes = b"\xe9\x85 \xef\xbf\xbd \xc3\xa9\xff";
        assert_eq!(stray_byte::restored(&output(bytes)), bytes);
    }

    #[test]
    fn no_other_encoding_is_tried() {
        assert_eq!(text(b"\xe9"), None);
        assert_eq!(text(b"4\0\n\0"), None);
        assert_eq!(text(b"50%\r100%\n").as_deref(), Some("50%\r100%\n"));
        assert_eq!(source(b"// \xe9\rint a;\r\n"), b"// \xe9\nint a;\n");
    }
}
