//! Records, as they are decoded.

use proptest::prelude::*;
use tidelock_net::session::wire::{Cargo, News, Notice, Report, Request, decode, encode};
use tidelock_sim::Plain;

use crate::seeded;

#[test]
fn a_message_nested_without_end_is_refused() {
    let mut bytes = encode(&Request::Message { epoch: 1, frame: 0, name: "x".into(), args: vec![Plain::Nil] });
    bytes.pop();
    bytes.extend(encode(&Plain::Table(vec![(Plain::Nil, Plain::Nil)]))[..2].repeat(200_000));
    assert!(decode::<Request>(&bytes).is_none());
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn random_bytes_decode_to_nothing_larger(bytes in prop::collection::vec(prop_oneof![0..8_u8, any::<u8>()], 0..24)) {
        let again = [
            decode::<Notice>(&bytes).map(|it| encode(&it)),
            decode::<Request>(&bytes).map(|it| encode(&it)),
            decode::<Cargo>(&bytes).map(|it| encode(&it)),
            decode::<News>(&bytes).map(|it| encode(&it)),
            decode::<Report>(&bytes).map(|it| encode(&it)),
        ];
        prop_assert!(again.iter().flatten().all(|again| again.len() <= bytes.len()));
    }
}
