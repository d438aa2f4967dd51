//! Model files: named arrays that are read in place.
//!
//! A file is a header, a table of sections, then the sections, each at a multiple of 64 bytes. Numbers are
//! little-endian. One checksum covers everything after itself.

use std::{marker::PhantomData, ops::Deref};

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Bytes, Result};

const MAGIC: [u8; 8] = *b"TSUGIMDL";
const ALIGNMENT: usize = 64;
const CHECKED_FROM: usize = std::mem::offset_of!(Header, kind);

type Name = [u8; 32];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    checksum: u64,
    kind: Name,
    version: u32,
    sections: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    name: Name,
    start: u64,
    end: u64,
}

fn padded(name: &str) -> Name {
    let mut bytes = Name::default();
    bytes[..name.len()].copy_from_slice(name.as_bytes());
    bytes
}

/// An open model file.
///
/// ```
/// use tsugi_store::{Bytes, model::{Model, ModelWriter}};
/// let mut writer = ModelWriter::new("shared", 1);
/// writer.add("weights", &[0.5f32, -1.0]);
/// let model = Model::new(Bytes::copy_of("a model", &writer.finish()))?;
/// model.require("shared", 1)?;
/// assert_eq!(*model.section::<f32>("weights")?, [0.5, -1.0]);
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone)]
pub struct Model {
    bytes: Bytes,
    header: Header,
}

impl Model {
    /// Checks the header and, unless the bytes are part of the program, the checksum.
    ///
    /// ```
    /// use tsugi_store::{Bytes, model::Model};
    /// assert!(Model::new(Bytes::from_static("some text", b"hello")).is_err());
    /// ```
    pub fn new(bytes: Bytes) -> Result<Model> {
        let header = bytes.get(..size_of::<Header>()).map(bytemuck::pod_read_unaligned::<Header>);
        let header = header.filter(|header| header.magic == MAGIC);
        let header = header.ok_or_else(|| bytes.unsupported("not a model file: `tsugi train` makes one"))?;
        let model = Model { bytes, header };
        if !model.bytes.is_embedded() {
            model.verify()?;
        }
        Ok(model)
    }

    /// Whether these bytes start as a model file does.
    ///
    /// ```
    /// assert!(!tsugi_store::model::Model::is_model(b"hello"));
    /// ```
    pub fn is_model(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC)
    }

    /// Checks every byte against the checksum.
    ///
    /// ```
    /// # use tsugi_store::{Bytes, model::{Model, ModelWriter}};
    /// # let mut writer = ModelWriter::new("shared", 1);
    /// # writer.add("weights", &[0.5f32, -1.0]);
    /// # let model = Model::new(Bytes::copy_of("a model", &writer.finish()))?;
    /// model.verify()?;
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn verify(&self) -> Result<()> {
        let whole = xxh3_64(&self.bytes[CHECKED_FROM..]) == self.header.checksum;
        if whole { Ok(()) } else { Err(self.bytes.damaged("the checksum differs")) }
    }

    /// What the model is for, such as `parser`.
    ///
    /// ```
    /// # use tsugi_store::{Bytes, model::{Model, ModelWriter}};
    /// # let mut writer = ModelWriter::new("shared", 1);
    /// # writer.add("weights", &[0.5f32, -1.0]);
    /// # let model = Model::new(Bytes::copy_of("a model", &writer.finish()))?;
    /// assert_eq!(model.kind(), "shared");
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn kind(&self) -> &str {
        str::from_utf8(&self.header.kind).unwrap_or_default().trim_end_matches('\0')
    }

    /// A number that differs whenever the contents do.
    ///
    /// ```
    /// # use tsugi_store::{Bytes, model::{Model, ModelWriter}};
    /// # let mut writer = ModelWriter::new("shared", 1);
    /// # writer.add("weights", &[0.5f32, -1.0]);
    /// # let model = Model::new(Bytes::copy_of("a model", &writer.finish()))?;
    /// println!("{:016x}", model.fingerprint());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn fingerprint(&self) -> u64 {
        self.header.checksum
    }

    /// Fails unless the model is of this kind and version.
    ///
    /// ```
    /// # use tsugi_store::{Bytes, model::{Model, ModelWriter}};
    /// # let mut writer = ModelWriter::new("shared", 1);
    /// # writer.add("weights", &[0.5f32, -1.0]);
    /// # let model = Model::new(Bytes::copy_of("a model", &writer.finish()))?;
    /// assert!(model.require("shared", 2).is_err());
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn require(&self, kind: &str, version: u32) -> Result<()> {
        let (found_kind, found) = (self.kind(), self.header.version);
        let reason = if found_kind != kind {
            format!("a {found_kind} model, where a {kind} model is needed")
        } else if found != version {
            format!("a {kind} model of version {found}, and this release reads version {version}")
        } else {
            return Ok(());
        };
        Err(self.bytes.unsupported(reason))
    }

    /// The bytes of a section.
    ///
    /// ```
    /// # use tsugi_store::{Bytes, model::{Model, ModelWriter}};
    /// # let mut writer = ModelWriter::new("shared", 1);
    /// # writer.add("weights", &[0.5f32, -1.0]);
    /// # let model = Model::new(Bytes::copy_of("a model", &writer.finish()))?;
    /// assert_eq!(model.bytes("weights")?.len(), 8);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn bytes(&self, name: &str) -> Result<Bytes> {
        let (rows, _) = self.bytes[size_of::<Header>()..].as_chunks::<{ size_of::<Row>() }>();
        let rows = rows.iter().take(self.header.sections as usize);
        rows.map(|row| bytemuck::pod_read_unaligned::<Row>(row))
            .find(|row| row.name == padded(name))
            .and_then(|row| self.bytes.slice(row.start as usize..row.end as usize))
            .ok_or_else(|| self.bytes.damaged(format!("no section {name}")))
    }

    /// A section as an array.
    ///
    /// ```
    /// # use tsugi_store::{Bytes, model::{Model, ModelWriter}};
    /// # let mut writer = ModelWriter::new("shared", 1);
    /// # writer.add("weights", &[0.5f32, -1.0]);
    /// # let model = Model::new(Bytes::copy_of("a model", &writer.finish()))?;
    /// assert_eq!(model.section::<f32>("weights")?[1], -1.0);
    /// # Ok::<(), tsugi_store::Error>(())
    /// ```
    pub fn section<T: Pod>(&self, name: &str) -> Result<Section<T>> {
        let bytes = self.bytes(name)?;
        bytemuck::try_cast_slice::<u8, T>(&bytes).map_err(|error| bytes.damaged(format!("section {name}: {error}")))?;
        Ok(Section { bytes, item: PhantomData })
    }
}

/// An array in a model file, which it keeps open.
///
/// ```
/// # use tsugi_store::{Bytes, model::{Model, ModelWriter}};
/// # let mut writer = ModelWriter::new("shared", 1);
/// # writer.add("weights", &[0.5f32, -1.0]);
/// # let model = Model::new(Bytes::copy_of("a model", &writer.finish()))?;
/// let weights: tsugi_store::model::Section<f32> = model.section("weights")?;
/// drop(model);
/// assert_eq!(weights.len(), 2);
/// # Ok::<(), tsugi_store::Error>(())
/// ```
#[derive(Clone)]
pub struct Section<T> {
    bytes: Bytes,
    item: PhantomData<T>,
}

impl<T: Pod> Deref for Section<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `Model::section` made this same cast with its checks, and `T` is plain data.
        unsafe { std::slice::from_raw_parts(self.bytes.as_ptr().cast(), self.bytes.len() / size_of::<T>()) }
    }
}

/// Lays out a model file. Kinds and section names are at most 32 bytes.
///
/// ```
/// let mut writer = tsugi_store::model::ModelWriter::new("shared", 1);
/// writer.add("weights", &[0.5f32, -1.0]);
/// let file: Vec<u8> = writer.finish();
/// ```
pub struct ModelWriter {
    kind: Name,
    version: u32,
    sections: Vec<(Name, Vec<u8>)>,
}

impl ModelWriter {
    /// Starts a model of one kind and version.
    ///
    /// ```
    /// let writer = tsugi_store::model::ModelWriter::new("shared", 1);
    /// ```
    pub fn new(kind: &str, version: u32) -> ModelWriter {
        ModelWriter { kind: padded(kind), version, sections: Vec::new() }
    }

    /// Adds a section.
    ///
    /// ```
    /// let mut writer = tsugi_store::model::ModelWriter::new("shared", 1);
    /// writer.add("counts", &[1u32, 2, 3]);
    /// ```
    pub fn add<T: Pod>(&mut self, name: &str, items: &[T]) {
        self.sections.push((padded(name), bytemuck::cast_slice(items).to_vec()));
    }

    /// The file's bytes.
    ///
    /// ```
    /// let writer = tsugi_store::model::ModelWriter::new("shared", 1);
    /// assert!(writer.finish().starts_with(b"TSUGIMDL"));
    /// ```
    pub fn finish(self) -> Vec<u8> {
        let mut file = vec![0; size_of::<Header>() + self.sections.len() * size_of::<Row>()];
        for (index, (name, bytes)) in self.sections.iter().enumerate() {
            let start = file.len().next_multiple_of(ALIGNMENT);
            file.resize(start, 0);
            file.extend_from_slice(bytes);
            let row = Row { name: *name, start: start as u64, end: file.len() as u64 };
            file[size_of::<Header>() + index * size_of::<Row>()..][..size_of::<Row>()]
                .copy_from_slice(bytemuck::bytes_of(&row));
        }
        let sections = self.sections.len() as u32;
        let header = Header { magic: MAGIC, checksum: 0, kind: self.kind, version: self.version, sections };
        file[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        let checksum = xxh3_64(&file[CHECKED_FROM..]);
        file[MAGIC.len()..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        file
    }
}
