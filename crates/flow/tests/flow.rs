//! The sort, the parallel map and the runner, against their plain counterparts.

use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Result, anyhow, ensure};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use tsugi_flow::{
    Damaged, Disk, Memory, Output, Producer, Reducer, Report, Sorted, Sorter, Stage, Stream, Values, batches, ordered,
};

type Records = Vec<(Vec<u8>, Vec<u8>)>;

fn collect(mut sorted: Sorted) -> Result<Records> {
    let mut records = Vec::new();
    while let Some((key, value)) = sorted.next()? {
        records.push((key.to_vec(), value.to_vec()));
    }
    Ok(records)
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

/// Fields that often agree for long, and hold the bytes that pad or mark a digit.
fn field() -> impl Strategy<Value = Vec<u8>> {
    let tail = vec(prop::sample::select(&[0u8, 1, 255][..]), 0..4);
    (prop::sample::select(&[0, 5, 7, 13, 130][..]), tail).prop_map(|(same, tail)| [vec![0; same], tail].concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn sorts_as_the_library_does(mut records in vec((field(), field()), 0..1500), memory in 0..18usize) {
        let mut sorter = Sorter::new(&std::env::temp_dir(), 64 << memory);
        for (key, value) in &records {
            sorter.push(key, value).unwrap();
        }
        records.sort();
        prop_assert_eq!(collect(sorter.finish().unwrap()).unwrap(), records);
    }
}

#[test]
fn results_before_the_first_error_arrive_in_order() {
    for threads in [1, 4] {
        let items = (0..5000).map(|n| if n == 4321 { Err(anyhow!("bad {n}")) } else { Ok(n) });
        let mut seen = Vec::new();
        let sink = |batch: Vec<u32>| {
            seen.extend(batch);
            Ok(())
        };
        let end = on_threads(threads, || ordered(batches(items, 7, |_| 1), || (), |(), b| Ok(b), sink));
        assert_eq!(end.unwrap_err().to_string(), "bad 4321");
        assert_eq!(seen, (0..4321).collect::<Vec<_>>());
    }
}

#[test]
fn a_failing_sink_stops_an_endless_input() {
    let end = on_threads(3, || ordered((0..).map(Ok), || (), |(), n: u64| Ok(n), |_| Err(anyhow!("full"))));
    assert_eq!(end.unwrap_err().to_string(), "full");
}

const WORDS: Stream = Stream("words");
const DIGESTS: Stream = Stream("digests");
const UNITS: usize = 12;

/// Gives one key most of the records.
struct Skewed;

impl Producer for Skewed {
    fn produce(&mut self, unit: usize, output: &mut dyn Output) -> Result<u64> {
        for n in unit * 3000..(unit + 1) * 3000 {
            let key = if n % 4 == 0 { format!("word {}", n % 701) } else { "する".to_owned() };
            output.emit(WORDS, key.as_bytes(), (n * 7919 % 10007).to_string().as_bytes())?;
        }
        Ok(1 << 24)
    }

    fn flush(&mut self, _: &mut dyn Output) -> Result<()> {
        Ok(())
    }
}

/// A digest that depends on the order of values. It leaves some unread.
struct Digest;

impl Stage for Digest {
    fn reducer(&self) -> Box<dyn Reducer + '_> {
        Box::new(Digest)
    }
}

impl Reducer for Digest {
    fn reduce(&mut self, key: &[u8], values: &mut dyn Values, output: &mut dyn Output) -> Result<()> {
        let mut digest = 0u64;
        while let Some(value) = values.next()?.filter(|value| !value.starts_with(b"9")) {
            digest = value.iter().fold(digest, |sum, &byte| sum.wrapping_mul(31) ^ u64::from(byte));
        }
        output.emit(DIGESTS, key, &digest.to_le_bytes())
    }
}

fn expected() -> Records {
    let mut streams = Memory::default();
    (0..UNITS).for_each(|unit| drop(Skewed.produce(unit, &mut streams)));
    streams.run(WORDS, &Digest).unwrap();
    streams.records(DIGESTS)
}

fn digests(disk: &mut Disk, progress: Report) -> Result<Records> {
    disk.produce("spread", UNITS, || Skewed, progress)?;
    disk.run("digest", WORDS, &Digest, progress)?;
    collect(disk.sorted(DIGESTS)?)
}

#[test]
fn threads_and_memory_change_nothing() -> Result<()> {
    for (threads, memory) in [(1, 40 << 10), (3, 64 << 20)] {
        let folder = tempfile::tempdir()?;
        let mut disk = Disk::open(folder.path(), memory)?;
        assert_eq!(on_threads(threads, || digests(&mut disk, &|_| Ok(())))?, expected());
    }
    Ok(())
}

#[test]
fn a_step_goes_on_from_its_checkpoints() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let done = AtomicUsize::new(0);
    let crash = |units| {
        ensure!(done.fetch_add(units, Relaxed) < 7, "crash");
        Ok(())
    };
    assert!(on_threads(1, || digests(&mut Disk::open(folder.path(), 1 << 20)?, &crash)).is_err());
    let mut disk = Disk::open(folder.path(), 64 << 20)?;
    assert_eq!(disk.left("spread", UNITS), (6..UNITS).collect::<Vec<_>>());
    assert_eq!(digests(&mut disk, &|_| Ok(()))?, expected());
    Ok(())
}

#[test]
fn damage_is_found() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut disk = Disk::open(folder.path(), 1 << 20)?;
    disk.produce("spread", 1, || Skewed, &|_| Ok(()))?;
    let path = folder.path().join("spread-0/words");
    let whole = fs::read(&path)?;
    let mut flipped = whole.clone();
    flipped[whole.len() / 3] ^= 1;
    for damaged in [flipped, vec![0; whole.len()], whole[..whole.len() / 2].to_vec()] {
        fs::write(&path, damaged)?;
        assert!(disk.sorted(WORDS).is_err_and(|error| error.is::<Damaged>()));
    }
    Ok(())
}
