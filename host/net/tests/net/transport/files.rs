//! Identity files, addresses and plain text.

use std::fs;

use tidelock_net::transport::{DEFAULT_SEARCH, Identity, PublicKey, plain_text, resolve, search_targets};

#[test]
fn an_identity_is_made_once_kept_private_and_not_shared_by_running_clients() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/identity");
    let (first, second) = (Identity::open(&path).unwrap(), Identity::open(&path).unwrap());
    let keys = [first.key(), second.key()];
    assert_ne!(keys[0], keys[1]);
    assert!(folder.path().join("new/identity-2").is_file());
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&fs::metadata(&path).unwrap().permissions()) & 0o777, 0o600);
    drop((first, second));
    let again = [Identity::open(&path).unwrap(), Identity::open(&path).unwrap()];
    assert_eq!(again.map(|identity| identity.key()), keys);
}

#[test]
fn an_identity_survives_an_editor_and_a_damaged_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("identity");
    let key = Identity::open(&path).unwrap().key();
    let digits = fs::read_to_string(&path).unwrap().trim().to_uppercase();
    fs::write(&path, format!("\u{feff}{digits} \r\n\r\n")).unwrap();
    assert_eq!(Identity::open(&path).unwrap().key(), key);
    fs::write(&path, &digits[1..]).unwrap();
    let problem = Identity::open(&path).unwrap_err().to_string();
    assert!(problem.contains("64 hexadecimal digits") && problem.contains("restore it"), "{problem}");
    assert_eq!(fs::read_to_string(&path).unwrap(), digits[1..]);
    assert!(Identity::open(folder.path()).unwrap_err().message.contains("not a file"));
}

#[test]
fn a_key_reads_back_from_its_text() {
    let key = Identity::random().key();
    assert_eq!(key.to_string().parse(), Ok(key));
    assert!("abc".parse::<PublicKey>().is_err() && "é".repeat(32).parse::<PublicKey>().is_err());
}

#[test]
fn addresses_are_read_in_every_form() {
    let forms = [
        ("127.0.0.1", "127.0.0.1:7777"),
        (" 127.0.0.1:0 ", "127.0.0.1:0"),
        ("localhost:9", "127.0.0.1:9"),
        ("::1", "[::1]:7777"),
        ("[::1]", "[::1]:7777"),
        ("[::1]:9", "[::1]:9"),
    ];
    for (text, address) in forms {
        assert_eq!(resolve(text).unwrap().to_string(), address);
    }
    for text in ["", ":9", "7777", "127.1", "a b", "udp://localhost:9", "\u{1b}[2J"] {
        assert!(resolve(text).unwrap_err().message.ends_with("is not an address"), "{text}");
    }
    for text in ["localhost:", "127.0.0.1:70000", "[::1]:x"] {
        assert!(resolve(text).unwrap_err().message.starts_with("the port of"), "{text}");
    }
}

#[test]
fn a_search_covers_four_ports_of_an_address_that_names_none() {
    let targets = search_targets("127.0.0.1:9, ::1").unwrap();
    assert_eq!(targets.iter().map(|target| target.port()).collect::<Vec<_>>(), [9, 7777, 7778, 7779, 7780]);
    assert_eq!(search_targets(DEFAULT_SEARCH).unwrap().len(), 8);
    assert!(search_targets("everywhere").is_err());
}

#[test]
fn plain_text_is_one_short_line_in_any_script() {
    assert_eq!(plain_text(" \u{202e}a\r\n\u{9b}b\u{2028}c\u{200b}\0 ", 99), "a  b c");
    assert_eq!(plain_text("Żółć 日本語", 7), "Żółć 日本");
    assert_eq!(plain_text("می\u{200c}روم 👩\u{200d}🚀", 99), "می\u{200c}روم 👩\u{200d}🚀");
}
