//! Grids, sector files, and the files of their terrain.

use png::{BitDepth, ColorType};
use tidelock_vfs::data::{Level, Sector};

use crate::fixture::{Game, assert_one};

const GRID: &str = "[grid]\nsize = 32\n[[grid.sectors]]\nfrom = [-1, 2]\nto = [0, 2]\nfile = '{x}_{z}.toml'\n";

fn level(text: &str) -> Level {
    Level::load(&Game::with(&[("m/levels/a.toml", text)]).clean().vfs, "m/levels/a.toml")
}

/// The sector -1, 2 of a level, with some files beside it.
fn sector_of(level: &str, text: &str, files: &[(&str, &[u8])]) -> Sector {
    let game = Game::with(&[("m/levels/a.toml", level), ("m/levels/-1_2.toml", text)]);
    files.iter().for_each(|(name, bytes)| game.write(&format!("m/levels/{name}"), bytes));
    let vfs = game.clean().vfs;
    let grid = Level::load(&vfs, "m/levels/a.toml").grid.unwrap();
    let sector = Sector::read(&vfs, &grid, (-1, 2));
    assert_eq!(Sector::survey(&vfs, &grid, (-1, 2)), sector.outline);
    sector
}

fn png(side: u32, color: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn every_format_of_heights_gives_the_same_terrain() {
    let levels = [0u16, 0x3333, 0xcccc, 0xffff];
    let (low_first, high_first) = (levels.map(u16::to_le_bytes).concat(), levels.map(u16::to_be_bytes).concat());
    let floats = [0.0f32, 0.2, 0.8, 1.0];
    for (name, more, bytes) in [
        ("h.r16", "", low_first),
        ("h.RAW", "flip = true", [0xcccc_u16, 0xffff, 0, 0x3333].map(u16::to_le_bytes).concat()),
        ("h.r32", "", floats.map(f32::to_le_bytes).concat()),
        ("h.r32", "big_endian = true", floats.map(f32::to_be_bytes).concat()),
        ("h.png", "", png(2, ColorType::Grayscale, BitDepth::Sixteen, &high_first)),
        ("h.png", "", png(2, ColorType::Rgb, BitDepth::Eight, &[0, 0x33, 0xcc, 0xff].map(|grey| [grey; 3]).concat())),
    ] {
        let text = format!("[terrain]\nheights = '{name}'\nrange = [-10, 40]\n{more}");
        let sector = sector_of(GRID, &text, &[(name, &bytes)]);
        assert_eq!((sector.problems, sector.outline.bytes), (vec![], text.len() as u64 + 4 * 16));
        let terrain = sector.terrain.unwrap();
        assert_eq!((terrain.columns, terrain.heights), (2, vec![-10.0, 0.0, 30.0, 40.0]), "{name}");
    }
}

#[test]
fn sixteen_bits_are_read_low_byte_first_from_raw_files_and_in_full_from_png() {
    let picture = png(2, ColorType::Grayscale, BitDepth::Sixteen, &[1, 2].repeat(4));
    for (name, bytes, height) in [("h.r16", [1, 2].repeat(4), 513.0), ("h.png", picture, 258.0)] {
        let sector =
            sector_of(GRID, &format!("terrain = {{ heights = '{name}', range = [0, 65535] }}"), &[(name, &bytes)]);
        assert_eq!(sector.terrain.unwrap().heights[0].round(), height);
    }
}

#[test]
fn colours_are_stretched_over_the_heights() {
    let picture = png(2, ColorType::Rgba, BitDepth::Eight, &[255, 0, 0, 0, 0, 255, 0, 9, 0, 0, 255, 9, 17, 17, 17, 9]);
    for colors in ["'c.png'", "[['#f00', '#00ff00'], ['#00f', '#111']]"] {
        let text = format!("[terrain]\nheights = [[0, 0, 0, 0], [0, 0, 0, 0]]\ncolors = {colors}");
        let expected = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [17, 17, 17, 255]].map(|it| [it; 2]);
        assert_eq!(sector_of(GRID, &text, &[("c.png", &picture)]).terrain.unwrap().colors, expected.concat());
    }
}

#[test]
fn a_sector_overrides_its_block_which_overrides_the_grid() {
    let level = format!("{GRID}terrain.color = '#fff'\n[grid.terrain]\nheights = 1\ncolor = '#000'\nclass = 'soil'");
    let terrain = sector_of(&level, "terrain.heights = 2", &[]).terrain.unwrap();
    assert_eq!((terrain.heights[0], terrain.color, &*terrain.class), (2.0, Some([255; 4]), "m:soil"));
    assert_eq!(sector_of(&level, "terrain = false", &[]).terrain, None);
    let later = format!("{level}\n[[grid.sectors]]\nfrom = [-1, 2]");
    assert_eq!(sector_of(&later, "terrain.heights = 2", &[]).terrain.unwrap().heights[0], 1.0);
}

#[test]
fn bad_terrain_breaks_its_sector_with_one_message() {
    let files: [(&str, &[u8]); 6] = [
        ("odd.r16", &[0; 10]),
        ("one.r16", &[0; 2]),
        ("huge.r16", &vec![0; 1026 * 1026 * 2]),
        ("nan.r32", &[255; 16]),
        ("cut.png", &png(2, ColorType::Grayscale, BitDepth::Eight, &[0; 4])[..45]),
        ("h.tif", &[0; 8]),
    ];
    for (heights, words) in [
        ("'odd.r16'", "has 10 bytes, which is no square of 16-bit heights"),
        ("'one.r16'", "not 1 by 1"),
        ("'huge.r16'", "the limit is 1025 a side"),
        ("'nan.r32'", "one is NaN"),
        ("'cut.png'", "not a sound PNG"),
        ("'h.tif'", ".r16, .raw, .r32 or .png"),
        ("[]", "no points"),
        ("[1, 2, 3, 4]", "row 1 of `heights` must be a list of numbers"),
        ("[[0, 1e9], [0, 0]]", "within 100 km"),
        ("true", "a file, or a list of rows"),
    ] {
        let sector = sector_of(GRID, &format!("[terrain]\nheights = {heights}\nrange = [0, 1]"), &files);
        assert!(sector.is_broken && sector.terrain.is_none());
        assert_one(&sector.problems, &["-1_2.toml:2", "sector -1, 2 is left empty", words]);
    }
    assert_one(&sector_of(GRID, "terrain.heights = 'h.r16'", &[("h.r16", &[0; 8])]).problems, &["need a `range`"]);
    assert_one(&sector_of(GRID, "terrain.color = '#fff'", &[]).problems, &["it has no `heights`"]);
    assert_one(&sector_of(GRID, "[terrain]\nheights = 0\npreload = []", &[]).problems, &["above the first `[...]`"]);
}

#[test]
fn a_bad_grid_is_reported_with_its_line() {
    for (from, to, words, cells) in [
        ("size = 32", "", "a.toml:1", None),
        ("32", "-1", "a.toml:2", None),
        ("size = 32", "size = 32\ndistanse = 5", "did you mean `distance`?", Some(2)),
        ("[-1, 2]", "[0.5, 2]", "two whole numbers", Some(0)),
        ("[0, 2]", "[9000, 9000]", "at most 65,536", Some(0)),
        ("from = [-1, 2]", "", "no `from`", Some(0)),
    ] {
        let level = level(&GRID.replace(from, to));
        assert_one(&level.problems, &[words]);
        assert_eq!(level.grid.map(|grid| grid.cells().count()), cells);
    }
}

#[test]
fn entries_that_refer_to_each_other_form_one_group() {
    let entries =
        ["links.a = 3", "", "events = [{ on = 'a', target = 4, send = 'b' }]", "", "parent = 0", "parent = 1"];
    let entry = |(id, more)| format!("[[entity]]\nclass = 'c'\nid = {id}\n{more}\n");
    let text: String = entries.into_iter().enumerate().map(entry).collect();
    assert_eq!(level(&text).groups(), [vec![0, 2, 3, 4], vec![1, 5]]);
}
