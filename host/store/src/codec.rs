//! A graph as the bytes of a save's `scripts` member.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, EnumAccess, Error, SeqAccess, VariantAccess, Visitor};

use crate::graph::{Graph, Node, Value};

impl Graph {
    /// The graph in postcard's encoding.
    pub fn encode(&self) -> Vec<u8> {
        let room = self.values.len() * 6 + self.nodes.len() * 12 + self.strings.bytes.len();
        postcard::to_extend(self, Vec::with_capacity(room)).expect("a graph has only sequences of known length")
    }

    /// Reads and validates what [`Graph::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Graph, String> {
        let (mut graph, rest) =
            postcard::take_from_bytes::<Graph>(bytes).map_err(|error| format!("not a value graph: {error}"))?;
        if !rest.is_empty() {
            return Err("there are bytes after the end of the value graph".into());
        }
        let mut next = 0usize;
        let starts = graph.strings.lengths.iter().map(|length| {
            let start = next;
            next = next.saturating_add(*length as usize);
            start
        });
        graph.strings.starts = starts.collect();
        graph.validate()?;
        Ok(graph)
    }
}

/// Reads one more item onto the end of a list.
pub(crate) struct Push<'a, T>(&'a mut Vec<T>);

/// Reads a list into room made once. postcard gives no length that is more than the bytes that are left.
pub(crate) fn presized<'de, T, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error>
where
    for<'a> Push<'a, T>: DeserializeSeed<'de>,
{
    struct List<T>(Vec<T>);

    impl<'de, T> Visitor<'de> for List<T>
    where
        for<'a> Push<'a, T>: DeserializeSeed<'de>,
    {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Vec<T>, A::Error> {
            _ = self.0.try_reserve_exact(items.size_hint().unwrap_or(0));
            while items.next_element_seed(Push(&mut self.0))?.is_some() {}
            Ok(self.0)
        }
    }

    from.deserialize_seq(List(Vec::new()))
}

impl<'de> DeserializeSeed<'de> for Push<'_, Node> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        Node::deserialize(from).map(|node| self.0.push(node))
    }
}

impl<'de> DeserializeSeed<'de> for Push<'_, Value> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_enum("Value", &[], self)
    }
}

/// What `derive` does for [`Value`], but writing each straight to its place. A value that is returned is put together in
/// pieces and then copied whole, which stalls the processor and takes most of the time.
impl<'de> Visitor<'de> for Push<'_, Value> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    #[inline]
    fn visit_enum<A: EnumAccess<'de>>(self, from: A) -> Result<(), A::Error> {
        let (variant, fields) = from.variant::<u32>()?;
        self.0.push(Value::Nil);
        let place = self.0.last_mut().expect("one was just pushed");
        match variant {
            0 => fields.unit_variant()?,
            1 => *place = Value::Bool(fields.newtype_variant()?),
            2 => *place = Value::Number(fields.newtype_variant()?),
            3 => *place = Value::Integer(fields.newtype_variant()?),
            4 => *place = Value::Vector(fields.newtype_variant()?),
            5 => *place = fields.newtype_variant().map(|(kind, id)| Value::Handle(kind, id))?,
            6 => *place = Value::String(fields.newtype_variant()?),
            7 => *place = Value::Node(fields.newtype_variant()?),
            _ => return Err(A::Error::custom("an unknown kind of value")),
        }
        Ok(())
    }
}
