//! Reading glTF 2.0.
//!
//! The `gltf` crate gives the container and the tables. Its validator and its readers can panic on a damaged file, so
//! all that follows an index is done here.

mod clips;
mod materials;
mod meshes;
mod source;

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json;
use rustc_hash::FxHashMap;

use self::materials::Materials;
use self::meshes::MOST_TRIANGLES;
use self::source::{Result, Source, broken, item, tame, too_large};
use crate::{Geometry, Library, Material, ModelFile, Node, Piece, Skin};

/// Nodes in a file, and pieces.
const MOST_NODES: usize = 16_384;
const MOST_MORPHS: usize = 256;

fn short(name: Option<&str>) -> String {
    name.unwrap_or_default().chars().take(128).collect()
}

/// The file's nodes, each after its parent, with the place of that in the result.
fn ordered(root: &json::Root) -> Result<Vec<(usize, Option<usize>)>> {
    if root.nodes.len() > MOST_NODES {
        return Err(too_large("16,384 nodes"));
    }
    let mut is_child = vec![false; root.nodes.len()];
    for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        item(&root.nodes, *child, "node")?;
        if std::mem::replace(&mut is_child[child.value()], true) {
            return Err(broken(format!("node {} has two parents", child.value())));
        }
    }
    let mut order: Vec<_> = (0..is_child.len()).filter(|node| !is_child[*node]).map(|node| (node, None)).collect();
    for parent in 0..root.nodes.len() {
        let (node, _) = *order.get(parent).ok_or_else(|| broken("its nodes form a ring"))?;
        order.extend(root.nodes[node].children.iter().flatten().map(|child| (child.value(), Some(parent))));
    }
    Ok(order)
}

/// The names and the resting weights of a node's morph targets. One with no name is called by its number, from 1.
fn morphs(source: &Source, node: &json::Node) -> Result<Vec<(String, f32)>> {
    let Some(mesh) = node.mesh else { return Ok(Vec::new()) };
    let mesh = item(&source.root.meshes, mesh, "mesh")?;
    let count = mesh.primitives.iter().map(|it| it.targets.as_ref().map_or(0, Vec::len)).max().unwrap_or(0);
    if count > MOST_MORPHS {
        return Err(too_large("256 morph targets on a mesh"));
    }
    let extras = mesh.extras.as_ref().filter(|_| count > 0).map_or("", |extras| extras.get());
    source.spend(count * 64 + mesh.primitives.len() + extras.len())?;
    let extras: serde_json::Value = serde_json::from_str(extras).unwrap_or_default();
    let weights = node.weights.as_ref().or(mesh.weights.as_ref());
    let morph = |at: usize| {
        let name = extras["targetNames"][at].as_str().map_or((at + 1).to_string(), |name| short(Some(name)));
        (name, weights.and_then(|weights| weights.get(at)).map_or(0.0, |weight| tame(*weight)))
    };
    Ok((0..count).map(morph).collect())
}

fn node(source: &Source, given: &json::Node, parent: Option<usize>) -> Result<Node> {
    let (scale, rotation, translation) = match given.matrix {
        Some(numbers) => {
            let matrix = Affine3A::from_mat4(Mat4::from_cols_array(&numbers.map(tame)));
            let lengths = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.length());
            match matrix.matrix3.determinant() {
                0.0 => (lengths.into(), Quat::IDENTITY, matrix.translation.into()),
                _ => matrix.to_scale_rotation_translation(),
            }
        }
        None => (
            given.scale.map_or(Vec3::ONE, Vec3::from),
            given.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            given.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    };
    Ok(Node {
        name: short(given.name.as_deref()),
        parent,
        translation: translation.map(tame),
        rotation: Quat::from_vec4(Vec4::from(rotation).map(tame).normalize_or(Vec4::W)),
        scale: scale.map(tame),
        morphs: morphs(source, given)?,
        bulk: None,
    })
}

fn skin(source: &Source, given: &json::Skin, places: &[usize]) -> Result<Skin> {
    let inverses = given.inverse_bind_matrices.map(|index| source.items::<16>(index)).transpose()?;
    let joint = |(at, node): (usize, &json::Index<json::Node>)| {
        let inverse = inverses.as_ref().map_or(Some(Mat4::IDENTITY), |all| all.get(at).map(Mat4::from_cols_array));
        let joint = places.get(node.value()).copied().zip(inverse.map(Affine3A::from_mat4));
        joint.ok_or_else(|| broken("a skin names a joint that it lacks"))
    };
    Ok(Skin { joints: given.joints.iter().enumerate().map(joint).collect::<Result<_>>()? })
}

/// For each node in its new order, whether it is in the scene that the file shows.
fn shown(root: &json::Root, order: &[(usize, Option<usize>)]) -> Vec<bool> {
    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
    let mut is_listed = vec![scene.is_none(); order.len()];
    for node in scene.iter().flat_map(|scene| &scene.nodes) {
        is_listed.get_mut(node.value()).into_iter().for_each(|is_listed| *is_listed = true);
    }
    let mut shown: Vec<bool> = Vec::new();
    order.iter().for_each(|(node, parent)| shown.push(is_listed[*node] || parent.is_some_and(|parent| shown[parent])));
    shown
}

fn mesh(source: &Source, given: &json::Mesh, materials: &mut Materials) -> Result<Vec<(Arc<Geometry>, Material)>> {
    let mut parts = Vec::new();
    for primitive in &given.primitives {
        let mut dress = materials.dress(source, primitive.material)?;
        let Some(geometry) = meshes::read(source, primitive, &dress)? else { continue };
        // Exporters ask for blending where nothing can be seen through, and what is blended casts no shadow.
        let Material { color, texture, is_blended, .. } = &mut dress.material;
        *is_blended &= color.w < 1.0
            || texture.as_ref().is_some_and(|image| !image.is_opaque())
            || geometry.points.iter().any(|point| point.color.w < 1.0);
        parts.push((Arc::new(geometry), dress.material));
    }
    Ok(parts)
}

pub(crate) fn read(bytes: &[u8], path: &str, library: &Library) -> Result<ModelFile> {
    let source = Source::open(bytes, path, library)?;
    let (root, mut file) = (&source.root, ModelFile::default());
    let order = ordered(root)?;
    let mut places = vec![0; order.len()];
    for (place, &(index, parent)) in order.iter().enumerate() {
        places[index] = place;
        file.nodes.push(node(&source, &root.nodes[index], parent)?);
    }
    file.skins = root.skins.iter().map(|given| skin(&source, given, &places)).collect::<Result<_>>()?;
    file.clips = clips::read(&source, &file.nodes, &places)?;

    let (mut materials, mut meshes, mut triangles) = (Materials::default(), FxHashMap::default(), 0);
    for (node, _) in shown(root, &order).into_iter().enumerate().filter(|(_, is_shown)| *is_shown) {
        let given = &root.nodes[order[node].0];
        let Some(index) = given.mesh else { continue };
        if let std::collections::hash_map::Entry::Vacant(place) = meshes.entry(index.value()) {
            place.insert(mesh(&source, item(&root.meshes, index, "mesh")?, &mut materials)?);
        }
        for (geometry, material) in meshes[&index.value()].iter().cloned() {
            triangles += geometry.levels[0].triangles.len().max(geometry.points.len() / 3);
            if triangles > MOST_TRIANGLES || file.pieces.len() == MOST_NODES {
                return Err(too_large("a million triangles, or 16,384 meshes"));
            }
            let skin = given.skin.filter(|_| !geometry.influences.is_empty()).map(|skin| skin.value());
            if let Some(skin) = skin {
                let joints = file.skins.get(skin).map_or(0, |skin| skin.joints.len());
                source.spend(joints * 16)?;
                if geometry.influences.iter().flatten().any(|(joint, _)| usize::from(*joint) >= joints) {
                    return Err(broken("a mesh names a joint that its skin lacks"));
                }
            }
            file.pieces.push(Piece { node, skin, geometry, material });
        }
    }
    let keys =
        file.clips.iter().flat_map(|clip| &clip.tracks).map(|track| 4 * (track.times.len() + track.values.len()));
    let points = meshes.values().flatten().map(|(geometry, _)| geometry.bytes());
    file.bytes = materials.texels * 16 / 3 + keys.chain(points).sum::<usize>() + file.nodes.len() * 256;
    file.other_files = source.others.take();
    file.measure();
    Ok(file)
}
