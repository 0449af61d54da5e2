//! Sound files. They stay in memory as they are on disk, and are decoded as they play; short ones only once.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::Timestamp;
use tidelock_vfs::Problem;

use crate::{Asset, Library};

const MOST_FILE_BYTES: usize = 64 << 20;
/// Of all the sounds in this process, decoded or not.
const MOST_HELD_BYTES: usize = 1 << 30;
/// A sound of more frames than this is never decoded whole.
const MOST_SHORT_FRAMES: u64 = 1 << 17;
/// How many packets in a row may give no sound before a file counts as ended.
const MOST_EMPTY_PACKETS: usize = 64;

static HELD_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A share of [`MOST_HELD_BYTES`].
struct Room(usize);

impl Room {
    fn take(bytes: usize) -> Option<Self> {
        let (before, room) = (HELD_BYTES.fetch_add(bytes, Ordering::Relaxed), Self(bytes));
        (before + bytes <= MOST_HELD_BYTES).then_some(room)
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        HELD_BYTES.fetch_sub(self.0, Ordering::Relaxed);
    }
}

/// A WAV or Ogg Vorbis file.
pub struct Sound {
    rate: u32,
    frames: u64,
    /// `None` for silence.
    file: Option<(Arc<[u8]>, Room)>,
    decoded: OnceLock<Option<(Arc<[Frame]>, Room)>>,
}

impl Sound {
    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// How long it is. This depends on the file alone, so the simulation may use it.
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    /// Whether it stands in for a file that could not be read or kept.
    pub fn is_silent(&self) -> bool {
        self.file.is_none()
    }

    /// Whether the two come from equal files.
    pub fn is_same(&self, other: &Self) -> bool {
        self.file.as_ref().map(|(bytes, _)| bytes) == other.file.as_ref().map(|(bytes, _)| bytes)
    }

    /// Its frames, from `seconds` on. The first call for a short sound decodes it.
    pub fn read_from(&self, seconds: f64) -> SoundReader {
        let first = (seconds * f64::from(self.rate)) as usize;
        let open = || Stream::open(self.file.as_ref()?.0.clone()).ok();
        let decoded = self.decoded.get_or_init(|| {
            let frames = (self.frames <= MOST_SHORT_FRAMES).then_some(self.frames as usize)?;
            let room = Room::take(frames * size_of::<Frame>())?;
            Some((SoundReader { stream: open(), ..SoundReader::default() }.take(frames).collect(), room))
        });
        if let Some((frames, _)) = decoded {
            return SoundReader { chunk: frames.clone(), next: first, stream: None };
        }
        let mut stream = open();
        let reached = if first == 0 { Some(0) } else { stream.as_mut().and_then(|stream| stream.seek(first)) };
        let mut reader = SoundReader { stream: reached.and(stream), ..SoundReader::default() };
        reader.by_ref().take(first.saturating_sub(reached.unwrap_or(0)).min(1 << 16)).for_each(drop);
        reader
    }
}

/// The frames of a [`Sound`], in order.
#[derive(Default)]
pub struct SoundReader {
    chunk: Arc<[Frame]>,
    next: usize,
    stream: Option<Stream>,
}

impl Iterator for SoundReader {
    type Item = Frame;

    #[inline]
    fn next(&mut self) -> Option<Frame> {
        if self.next >= self.chunk.len() {
            let mut stream = self.stream.take()?;
            (self.chunk, self.next, self.stream) = (stream.next_chunk()?, 0, Some(stream));
        }
        self.next += 1;
        Some(self.chunk[self.next - 1])
    }
}

struct Stream {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    /// What the file claims.
    frames: Option<u64>,
    samples: Vec<f32>,
}

/// Runs the decoder, which a damaged file can make panic.
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::DecodeError("it is damaged")))
}

impl Stream {
    fn open(bytes: Arc<[u8]>) -> Result<Self, Error> {
        guarded(|| {
            let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
            let probe = symphonia::default::get_probe();
            let format = probe.probe(&Hint::default(), source, Default::default(), Default::default())?;
            let track = format.default_track(TrackType::Audio).ok_or(Error::Unsupported("no sound in it"))?;
            let Some(CodecParameters::Audio(codec)) = &track.codec_params else {
                return Err(Error::Unsupported("no sound in it"));
            };
            let rate = codec.sample_rate.filter(|rate| (1000..=192_000).contains(rate));
            let rate = rate.ok_or(Error::Unsupported("a sample rate outside 1 to 192 kHz"))?;
            if codec.channels.as_ref().is_none_or(|channels| !(1..=2).contains(&channels.count())) {
                return Err(Error::Unsupported("more than two channels"));
            }
            let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
            let (track, frames) = (track.id, track.num_frames);
            Ok(Self { format, decoder, track, rate, frames, samples: Vec::new() })
        })
    }

    /// At least one frame, or `None` at the end. A packet that is damaged is passed over.
    fn next_chunk(&mut self) -> Option<Arc<[Frame]>> {
        let chunk = guarded(|| {
            for _ in 0..MOST_EMPTY_PACKETS {
                let Some(packet) = self.format.next_packet()? else { break };
                let decoded = (packet.track_id == self.track).then(|| self.decoder.decode(&packet).ok()).flatten();
                let Some(decoded) = decoded.filter(|decoded| decoded.frames() > 0) else { continue };
                decoded.copy_to_vec_interleaved(&mut self.samples);
                let tame = |sample: f32| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 };
                let frames = self.samples.chunks_exact(decoded.num_planes());
                return Ok(Some(
                    frames.map(|frame| Frame::new(tame(frame[0]), tame(frame[frame.len() - 1]))).collect(),
                ));
            }
            Ok(None)
        });
        chunk.ok()?
    }

    /// Goes to a frame shortly before `frame`, and returns which.
    fn seek(&mut self, frame: usize) -> Option<usize> {
        let goal = SeekTo::Timestamp { ts: Timestamp::new(frame as i64), track_id: self.track };
        let reached = guarded(|| self.format.seek(SeekMode::Accurate, goal)).ok()?;
        self.decoder.reset();
        Some(reached.actual_ts.get().max(0) as usize)
    }

    /// The frames that the file really has.
    fn count(mut self) -> u64 {
        let mut frames = 0u64;
        while let Ok(Some(packet)) = guarded(|| self.format.next_packet()) {
            frames = frames.saturating_add(if packet.track_id == self.track { packet.dur.get() } else { 0 });
        }
        frames
    }
}

/// Whether a WAV file is shorter than it claims, as one that was cut off or written to a pipe is.
fn is_cut_short(bytes: &[u8]) -> bool {
    let claim = bytes.strip_prefix(b"RIFF").and_then(|rest| rest.first_chunk());
    claim.is_some_and(|claim| u32::from_le_bytes(*claim) as usize > bytes.len() - 8)
}

fn measure(bytes: &Arc<[u8]>) -> Result<(u32, u64), String> {
    let open = || Stream::open(bytes.clone()).map_err(|error| error.to_string());
    let mut stream = open()?;
    stream.next_chunk().ok_or("it holds no sound")?;
    let frames = match stream.frames.filter(|frames| *frames > 0 && !is_cut_short(bytes)) {
        Some(frames) => frames,
        None => open()?.count(),
    };
    let is_believable = (1..=u64::from(stream.rate) * 86_400).contains(&frames);
    is_believable.then_some((stream.rate, frames)).ok_or_else(|| "it is empty, or longer than a day".into())
}

impl Asset for Sound {
    fn decode(bytes: &[u8], path: &str, library: &Library) -> Result<Self, Problem> {
        let refuse = |why: &str| {
            Problem::error(format!("this sound cannot be read: {why}"))
                .help("save it as Ogg Vorbis or uncompressed WAV, in mono or stereo, of at most 64 MiB")
        };
        if bytes.len() > MOST_FILE_BYTES {
            return Err(refuse("it is too large"));
        }
        if !bytes.starts_with(b"RIFF") && !bytes.starts_with(b"OggS") {
            return Err(refuse("it is neither WAV nor Ogg"));
        }
        let bytes = Arc::<[u8]>::from(bytes);
        let (rate, frames) = measure(&bytes).map_err(|why| refuse(&why))?;
        let file = Room::take(bytes.len()).map(|room| (bytes, room));
        if file.is_none() {
            let problem = Problem::warning("this sound is silent, because others already take up 1 GiB");
            library.report(problem.at(path, None).help("save long sounds as Ogg Vorbis"));
        }
        Ok(Self { rate, frames, file, decoded: OnceLock::new() })
    }

    /// A second of silence.
    fn placeholder() -> Self {
        Self { rate: 1000, frames: 1000, file: None, decoded: OnceLock::new() }
    }

    fn outlasts_reload(&self, _: &Library) -> bool {
        self.file.is_some()
    }
}
