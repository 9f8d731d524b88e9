"""Seeded inputs for scripts/timings. Each docstring gives the usual size."""

import numpy as np
from PIL import Image


class Inputs:
    """The files of one size, each written when it is first named."""

    def __init__(self, folder, size, seed):
        self.folder, self.size, self.seed = folder, size, seed
        folder.mkdir()

    def make_those_named_in(self, text):
        for name, write in WRITERS.items():
            if name in text and not (self.folder / name).exists():
                write(self.folder / name, self.size, np.random.default_rng(self.seed))


def waves(points, random, frequency):
    """A smooth random field of about unit size."""
    directions, phases = random.normal(0, frequency, (points.shape[1], 6)), random.uniform(0, 7, 6)
    return np.sin(points @ directions + phases).sum(1) / 3


def result(path, size, random):
    """A quarter of a pipe in 100,000 hexahedra, which are listed in no order."""
    n = round((100_000 * size) ** (1 / 3))
    radius, angle, z = np.mgrid[1 : 2 : (n + 1) * 1j, 0 : 1.5 : (n + 1) * 1j, 0 : 1 : (n + 1) * 1j].reshape(3, -1)
    points = np.c_[radius * np.cos(angle), radius * np.sin(angle), z]
    numbers = np.arange((n + 1) ** 3).reshape(n + 1, n + 1, n + 1)
    corners = [(i, j, k) for k in (0, 1) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]
    cells = np.stack([numbers[i : n + i, j : n + j, k : n + k].ravel() for i, j, k in corners], 1)
    cells = cells[np.random.default_rng(0).permutation(len(cells))]
    velocity = np.c_[-points[:, 1], points[:, 0], 0.3 * waves(points, random, 3)]
    data = bytearray()

    def array(name, kind, values):
        tag = f'<DataArray Name="{name}" type="{kind}" NumberOfComponents="{values[0].size}" format="appended" offset="{len(data)}"/>'
        block = values.astype(kind.lower()).tobytes()
        data.extend(len(block).to_bytes(4, "little") + block)
        return tag

    head = f"""<VTKFile type="UnstructuredGrid" byte_order="LittleEndian"><UnstructuredGrid>
        <Piece NumberOfPoints="{len(points)}" NumberOfCells="{len(cells)}"><Points>{array("points", "Float32", points)}</Points>
        <Cells>{array("connectivity", "Int32", cells.ravel())}{array("offsets", "Int32", 8 * np.arange(1, len(cells) + 1))}
        {array("types", "UInt8", np.full(len(cells), 12))}</Cells>
        <PointData Scalars="stress">{array("stress", "Float32", waves(points, random, 4))}{array("velocity", "Float32", velocity)}</PointData>
        </Piece></UnstructuredGrid><AppendedData encoding="raw">_"""
    path.write_bytes(head.encode() + data + b"</AppendedData></VTKFile>")


def steps(path, size, random):
    """Three steps of that."""
    for step in range(3):
        result(path.with_name(f"step{step}.vtu"), size, random)
    files = "".join(f'<DataSet timestep="{step}" file="step{step}.vtu"/>' for step in range(3))
    path.write_text(f'<VTKFile type="Collection"><Collection>{files}</Collection></VTKFile>')


def ball(triangles):
    """The points, uv and triangles of a sphere."""
    n = round((triangles / 4) ** 0.5)
    u, v = np.mgrid[0 : 1 : (2 * n + 1) * 1j, 0 : 1 : (n + 1) * 1j].reshape(2, -1)
    points = np.c_[np.sin(np.pi * v) * np.cos(2 * np.pi * u), np.sin(np.pi * v) * np.sin(2 * np.pi * u), -np.cos(np.pi * v)]
    first = np.arange(len(u)).reshape(2 * n + 1, n + 1)[:-1, :-1].reshape(-1, 1)
    return points, np.c_[u, v], (first + [0, n + 1, n + 2, 0, n + 2, 1]).reshape(-1, 3)


def write_ply(path, names, vertices, triangles):
    properties = "".join(f"property float {name}\n" for name in names)
    head = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n{properties}"
    head += f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    faces = np.zeros(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    path.write_bytes(head.encode() + vertices.astype("<f4").tobytes() + faces.tobytes())


def write_stl(path, corners):
    facets = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = corners
    path.write_bytes(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())


def scan(path, size, random):
    """A lumpy ball of 200,000 triangles, with uv."""
    points, uv, triangles = ball(200_000 * size)
    write_ply(path, "xyzst", np.c_[points * (1 + 0.1 * waves(points, random, 4))[:, None], uv], triangles)


def rough(path, size, random):
    """A ball of 200,000 triangles that is rough at the scale of each."""
    points, _, triangles = ball(200_000 * size)
    points *= 1 + random.normal(0, len(points) ** -0.5, (len(points), 1))
    write_stl(path, points[triangles])


def pipes(path, size, random):
    """160 crossing pipes of 128 long slivers each, as a CAD program cuts them."""
    middles, axes, turns = random.uniform(-1, 1, (3, 160 * size, 1, 3))
    unit = lambda vectors: vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    axes, across, angles = unit(axes), unit(np.cross(axes, turns)), np.linspace(0, 2 * np.pi, 65)[:, None]
    rings = middles + 0.03 * (np.cos(angles) * across + np.sin(angles) * np.cross(axes, across))
    (a, b), (d, c) = ((ends[:, :-1], ends[:, 1:]) for ends in (rings - 0.6 * axes, rings + 0.6 * axes))
    write_stl(path, np.stack([a, b, d, b, c, d], 2).reshape(-1, 3, 3))


def cone(path, size, random):
    """A cone of 2,000 triangles, which all meet at its tip or in the middle of its base."""
    count = 1000 * size
    angles, first = np.sort(random.uniform(0, 2 * np.pi, count)), np.arange(count)
    points, second = np.r_[np.c_[np.cos(angles), 0 * angles, np.sin(angles)], [[0, 2, 0], [0, 0, 0]]], np.roll(first, -1)
    write_ply(path, "xyz", points, np.r_[np.c_[second, first, [count] * count], np.c_[first, second, [count + 1] * count]])


def parts(path, size, random):
    """200 objects of 1,000 triangles, in 20 materials."""
    (points, _, triangles), materials = ball(1000), 20 * size
    path.with_suffix(".mtl").write_text("".join(f"newmtl m{k}\nKd {k / materials} 0.5 0.3\n" for k in range(materials)))
    rows = lambda form, values: form * len(values) % tuple(values.ravel().tolist())
    with path.open("w") as file:
        file.write("mtllib parts.mtl\n")
        for number, place in enumerate(random.uniform(0, 15 * size ** (1 / 3), (200 * size, 3))):
            file.write(f"o part{number}\nusemtl m{number % materials}\n" + rows("v %.4f %.4f %.4f\n", points + place))
            file.write(rows("f %d %d %d\n", triangles + 1 + number * len(points)))


def spheres(path, size, random):
    """A scene of 200 spheres."""
    places = random.uniform(0, 15 * size ** (1 / 3), (200 * size, 3)).tolist()
    path.write_text("version = 1\n" + "".join(f'[[objects]]\nshape.kind = "sphere"\ntranslate = {at}\n' for at in places))


def ground(side, random):
    """Heights with hills of every size, from about -1 to 1."""
    layers = (Image.fromarray(random.normal(0, 2 / count, (count, count)).astype("f4")) for count in 4 ** np.arange(1, 6))
    return sum(np.asarray(layer.resize((side, side), Image.BICUBIC)) for layer in layers)


def place_on_ground(path, side):
    path.with_suffix(".wld").write_text(f"{9000 / side}\n0\n0\n{-9000 / side}\n500000\n4100000\n")


def terrain(path, size, random):
    """A million heights."""
    side = round((1e6 * size) ** 0.5)
    Image.fromarray(1000 + 600 * ground(side, random)).save(path)
    place_on_ground(path, side)


def rough_terrain(path, size, random):
    """90,000 heights, rough at the scale of each."""
    side = round((9e4 * size) ** 0.5)
    Image.fromarray((side / 6 * ground(side, random) + random.normal(0, 3, (side, side))).astype("f4")).save(path)


def picture(path, size, random):
    """A map of four megapixels."""
    side = round((4e6 * size) ** 0.5)
    bands = [Image.fromarray((128 + 90 * ground(side, random)).clip(0, 255).astype("u1")) for _ in range(3)]
    Image.merge("RGB", bands).save(path, compress_level=1)
    place_on_ground(path, side)


def cloud(path, size, random):
    """500,000 points on a hill."""
    places = random.uniform(-1, 1, (500_000 * size, 2))
    write_ply(path, "xyz", np.c_[places, 0.2 * waves(places, random, 3)], np.zeros((0, 3)))


def survey(path, size, random):
    """50,000 soundings along 50 straight lines."""
    places = np.mgrid[0:1:50j, 0 : 1 : 1000j * size].reshape(2, -1).T @ [[0.8, 0.6], [-0.6, 0.8]]
    np.savetxt(path, 1000 * np.c_[places, 0.05 * waves(places, random, 5)], "%.3f", ",", header="x,y,z", comments="")


WRITERS = {
    "result.vtu": result,
    "run.pvd": steps,
    "scan.ply": scan,
    "rough.stl": rough,
    "pipes.stl": pipes,
    "cone.ply": cone,
    "parts.obj": parts,
    "spheres.toml": spheres,
    "terrain.tif": terrain,
    "rough.tif": rough_terrain,
    "map.png": picture,
    "cloud.ply": cloud,
    "survey.csv": survey,
}
