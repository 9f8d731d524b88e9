// Writes the compressed glTF files into the folder given as the argument. Needs these from npm: gltfpack, draco3dgltf,
// @gltf-transform/core and @gltf-transform/extensions.
//
// The model is a slope z = 0.75 y over 4 by 4 cells, with uv = (x, y) / 4, its normals, and red where x is 4.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";

const folder = process.argv[2];
const document = new Document();
const buffer = document.createBuffer();
const array = (type, values) => document.createAccessor().setType(type).setArray(values).setBuffer(buffer);
const each = (value) => [...Array(25).keys()].flatMap((k) => value(k % 5, Math.floor(k / 5), k));
const cell = (x, y, k) => (x < 4 && y < 4 ? [k, k + 1, k + 6, k, k + 6, k + 5] : []);
const primitive = document
  .createPrimitive()
  .setAttribute("POSITION", array("VEC3", new Float32Array(each((x, y) => [x, y, 0.75 * y]))))
  .setAttribute("NORMAL", array("VEC3", new Float32Array(each(() => [0, -0.6, 0.8]))))
  .setAttribute("TEXCOORD_0", array("VEC2", new Float32Array(each((x, y) => [x / 4, y / 4]))))
  .setAttribute("COLOR_0", array("VEC4", new Uint8Array(each((x) => [x == 4 ? 255 : 0, 0, 0, 255]))).setNormalized(true))
  .setIndices(array("SCALAR", new Uint16Array(each(cell))));
document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));

const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]);
io.registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
await io.write("plain.glb", document);
for (const [name, flags] of [["meshopt", ["-cc", "-vpf"]], ["meshopt_khr", ["-cz", "-ce", "khr"]]]) {
  execFileSync("npx", ["gltfpack", "-i", "plain.glb", "-o", `${folder}/${name}.glb`, "-kv", "-vtf", ...flags]);
}
rmSync("plain.glb");
document.createExtension(KHRDracoMeshCompression).setRequired(true);
await io.write(`${folder}/draco.glb`, document);
