use tidelock_store::*;

use crate::support::*;

fn damaged_member(bytes: &[u8]) -> Option<String> {
    match Save::from_bytes(bytes) {
        Err(SaveError::Damaged { member, .. }) => member,
        other => panic!("expected damage, not {:?}", other.map(|save| save.meta)),
    }
}

#[test]
fn a_save_comes_back_from_its_bytes() {
    for save in [sample_save(600), Save::default(), Save { scripts: chain(100_000, number(1)), ..Save::default() }] {
        assert!(same(&Save::from_bytes(&save.to_bytes().unwrap()).unwrap(), &save));
    }
}

#[test]
fn no_flipped_bit_or_cut_loads_as_another_state() {
    let save = sample_save(600);
    let bytes = save.to_bytes().unwrap();
    for bit in 0..bytes.len() * 8 {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        match Save::from_bytes(&flipped) {
            Ok(loaded) => assert!(same(&loaded, &save), "bit {bit}"),
            Err(error) => assert!(matches!(error, SaveError::Damaged { .. }), "bit {bit}: {error}"),
        }
    }
    assert!((0..bytes.len()).all(|length| Save::from_bytes(&bytes[..length]).is_err()));
}

#[test]
fn damage_is_blamed_on_its_member() {
    let bytes = sample_save(1).to_bytes().unwrap();
    for name in ["meta.toml", "scripts", "sidecar/patrol.marshal", "sidecar/%2E%2E%2F%C3%A9%20x.marshal"] {
        assert_eq!(damaged_member(&with_member(&bytes, name, |member| member.truncate(5))).as_deref(), Some(name));
    }
}

#[test]
fn unknown_members_and_keys_are_ignored() {
    let bytes = with_member(&sample_save(1).to_bytes().unwrap(), "thumbnail.png", |member| member.push(1));
    let bytes = with_member(&bytes, "meta.toml", |member| member.extend(b"\n[later]\nkey = 1\n"));
    assert!(same(&Save::from_bytes(&bytes).unwrap(), &sample_save(1)));
}

#[test]
fn a_newer_format_is_not_called_damaged() {
    let bytes = with_member(&sample_save(1).to_bytes().unwrap(), "meta.toml", |member| *member = b"format = 2".into());
    let error = Save::from_bytes(&bytes).unwrap_err();
    assert!(matches!(error, SaveError::Newer { format: 2, .. }) && error.to_string().contains("update Tidelock"));
}

#[test]
fn a_zip_bomb_is_refused_but_a_repetitive_state_loads() {
    let save = Save { world: vec![0; 40 << 20], ..Save::default() };
    assert!(Save::from_bytes(&save.to_bytes().unwrap()).unwrap() == save);
    let bomb = with_member(&Save::default().to_bytes().unwrap(), "world", |member| *member = save.world);
    assert_eq!(damaged_member(&bomb).as_deref(), Some("world"));
}

#[test]
fn a_member_that_lies_about_its_size_is_refused() {
    let bytes = with_member(&sample_save(1).to_bytes().unwrap(), "world", |_| {});
    let size_at = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap() + 24;
    for size in [0u32, 159, 161, 0xffff_fff0] {
        let mut lying = bytes.clone();
        lying[size_at..][..4].copy_from_slice(&size.to_le_bytes());
        assert_eq!(damaged_member(&lying).as_deref(), Some("world"), "size {size}");
    }
}

#[test]
fn a_state_that_would_not_load_is_not_saved() {
    let mut save = sample_save(1);
    save.scripts.sources.clear();
    assert!(matches!(save.to_bytes(), Err(SaveError::Unsavable { member, .. }) if member == "scripts"));
}
