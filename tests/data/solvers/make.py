"""Remakes the files in this folder with the programs that people use.

It needs ccx and OpenFOAM on the path, and numpy, netCDF4, h5py, meshio and vtk.
Unless a test says otherwise, the mesh is a box of 3 x 2 x 1, and T = x + 10 y + 100 z + 1000 t.
"""

import os
import shutil
import subprocess
from pathlib import Path

import meshio
import netCDF4
import numpy as np
import vtk
from vtk.util import numpy_support
from vtk.util.vtkAlgorithm import VTKPythonAlgorithmBase

HERE = Path(__file__).resolve().parent
CORNERS = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)])
BOTTOM, TOP = [(0, 1), (1, 2), (2, 3), (3, 0)], [(4, 5), (5, 6), (6, 7), (7, 4)]
UPRIGHT = [(0, 4), (1, 5), (2, 6), (3, 7)]


def folder(name):
    shutil.rmtree(HERE / name, ignore_errors=True)
    (HERE / name).mkdir(parents=True)
    os.chdir(HERE / name)


def run(command):
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)


def temperature(points, time=0):
    return np.asarray(points) @ [1, 10, 100] + 1000 * time


def middles(corners, groups):
    return [*corners, *(np.mean([corners[k] for k in group], 0) for group in groups)]


def numbered(cells):
    """The points of cells that are given as coordinates, and the cells as lists of their numbers."""
    points = {}
    cells = [[points.setdefault(tuple(map(float, point)), len(points)) for point in cell] for cell in cells]
    return np.array(list(points)), cells


def bricks(groups=()):
    return [middles(CORNERS * (1, 2, 1) + (x, 0, 0), groups) for x in range(3)]


def calculix():
    folder("frd")
    last = CORNERS * (1, 2, 1) + (2, 0, 0)
    edges = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3), (0, 3), (1, 4), (2, 5)]
    wedges = [middles(last[half], edges) for half in ([0, 1, 2, 4, 5, 6], [0, 2, 3, 4, 6, 7])]

    def mesh(cells, kinds):
        points, cells = numbered(cells)
        text = "*NODE, NSET=Nall\n" + "".join(f"{101 + n}, {x}, {y}, {z}\n" for n, (x, y, z) in enumerate(points))
        for number, (cell, kind) in enumerate(zip(cells, kinds), 11):
            nodes = [str(101 + node) for node in cell]
            text += f"*ELEMENT, TYPE={kind}\n{number}, {', '.join(nodes[:10])},\n{', '.join(nodes[10:])}\n"
        sides = {"X0": (0, 0), "Y0": (1, 0), "Z0": (2, 0), "End": (0, points[:, 0].max())}
        for name, (axis, value) in sides.items():
            text += f"*NSET, NSET={name}\n" + "".join(f"{101 + n},\n" for n in np.flatnonzero(points[:, axis] == value))
        return text

    material = "*MATERIAL, NAME=Steel\n*ELASTIC\n1000, 0.25\n*DENSITY\n1e-3\n*SOLID SECTION, ELSET=Eall, MATERIAL=Steel\n"
    kinds = ["C3D20, ELSET=Bricks"] * 2 + ["C3D15, ELSET=Wedges"] * 2
    Path("mesh.inp").write_text(mesh(bricks(BOTTOM + TOP + UPRIGHT)[:2] + wedges, kinds))
    deck = "*INCLUDE, INPUT=mesh.inp\n*ELSET, ELSET=Eall\nbricks, WEDGES\n*Elset, elset=Odd, generate\n11, 14, 2\n"
    deck += material + "*BOUNDARY\nX0, 1\nY0, 2\nZ0, 3\n"
    step = "*STEP\n*STATIC\n*BOUNDARY\nEnd, 1, 1, {}\n*NODE {kind}\nU\n*{element}, \nS, NOE\n*END STEP\n".format
    for name, kind, element in ("bar", "FILE", "EL FILE"), ("binary", "OUTPUT", "ELEMENT OUTPUT"):
        Path(f"{name}.inp").write_text(deck + "".join(step(u, kind=kind, element=element) for u in (0.03, -0.06)))

    column = [middles(CORNERS * (10, 1, 2) + (10 * x, 0, 0), BOTTOM + TOP + UPRIGHT) for x in range(4)]
    deck = mesh(column, ["C3D20R, ELSET=Eall"] * 4) + material + "*BOUNDARY\nX0, 1, 3\n"
    output = "*NODE FILE, NSET=End\nU\n*END STEP\n"
    steps = "*STEP\n*FREQUENCY\n2\n" + output + "*STEP\n*BUCKLE\n1\n*DLOAD\n14, P4, 0.005\n" + output
    Path("column.inp").write_text(deck + steps)
    run("ccx bar; ccx binary; ccx column; rm -f *.cvg *.dat *.sta *.12d spooles.out binary.inp column.inp")


def openfoam():
    """Steady conduction from 0 K at x = 0 to 3 K at x = 3, so that T = x. The tests write the other cases."""
    folder("foam")

    def write(name, text, kind="dictionary"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"FoamFile {{ version 2.0; format ascii; class {kind}; object {Path(name).name}; }}\n{text}\n")

    vertices = " ".join(f"({x} {y} {z})" for x, y, z in CORNERS * (3, 2, 1))
    write("serial/system/blockMeshDict", f"""vertices ({vertices}); blocks (hex (0 1 2 3 4 5 6 7) core (3 2 1) simpleGrading (1 1 1));
        defaultPatch {{ name sides; type wall; }}
        boundary (cold {{ type patch; faces ((0 4 7 3)); }} hot {{ type patch; faces ((1 2 6 5)); }});""")
    write("serial/system/controlDict", "startFrom startTime; startTime 0; endTime 2; deltaT 1; writeControl timeStep; writeInterval 2;")
    write("serial/system/fvSchemes", """ddtSchemes { default steadyState; } gradSchemes { default Gauss linear; } divSchemes { }
        laplacianSchemes { default Gauss linear corrected; }""")
    write("serial/system/fvSolution", "solvers { T { solver PCG; preconditioner DIC; tolerance 1e-14; } } SIMPLE { }")
    write("serial/system/decomposeParDict", "numberOfSubdomains 2; method simple; simpleCoeffs { n (1 2 1); delta 0.001; }")
    write("serial/constant/transportProperties", "DT 1;")
    write("serial/0/T", """dimensions [0 0 0 1 0 0 0]; internalField uniform 0; boundaryField {
        cold { type fixedValue; value $internalField; } hot { type fixedGradient; gradient uniform 1; }
        ".*" { type zeroGradient; } }""", "volScalarField")
    run("cd serial; blockMesh; laplacianFoam; rm -r 2/grad* 2/DT 2/flux 2/uniform -f; foamToEnsight -latestTime")
    shutil.rmtree(HERE / "ensight", ignore_errors=True)
    shutil.move("serial/EnSight", HERE / "ensight")
    for name, settings, options in ("ranks", "writeFormat binary;", ""), ("collated", "", "-fileHandler collated"):
        run(f"cp -r serial {name}; cd {name}; echo '{settings}' >> system/controlDict; decomposePar -time 2 {options}")
        run(f"cd {name}; rm -r 0 2 constant system; rm -f */*/*/[bfp]*ProcAddressing")
    # A collated file's header holds its whole path.
    run('find collated -type f -exec sed -i "s#$(pwd)/##" {} +')
    run("cd serial; rm -r constant/transportProperties system/[bdf]*; gzip -n constant/polyMesh/faces 2/T")


def exodus():
    folder("exodus")
    # Exodus has the upright edges before the top ones, and then the middles of the cell and of the faces.
    faces = [(0, 1, 2, 3), (4, 5, 6, 7), (0, 3, 4, 7), (1, 2, 5, 6), (0, 1, 4, 5), (2, 3, 6, 7)]
    points, cells = numbered(bricks(BOTTOM + UPRIGHT + TOP + [range(8)] + faces))
    for name, kind in ("classic.e", "NETCDF3_64BIT_OFFSET"), ("netcdf4.exo", "NETCDF4"):
        with netCDF4.Dataset(name, "w", format=kind) as file:
            file.createDimension("time_step", None)

            def add(name, values, kind, steps=False):
                values = np.asarray(values, kind)
                sizes = [f"n{size}" for size in values.shape[steps:]]
                [file.createDimension(size, int(size[1:])) for size in dict.fromkeys(sizes) if size not in file.dimensions]
                variable = file.createVariable(name, kind, ["time_step"] * steps + sizes, zlib=steps and values.ndim > 1)
                variable[:] = values
                return variable

            def names(name, texts):
                add(name, np.array(texts, "S33").view("S1").reshape(-1, 33), "S1")

            add("time_whole", [0, 0.5], "f8", True)
            [add(f"coord{axis}", points[:, k], "f8") for k, axis in enumerate("xyz")]
            add("eb_prop1", [10, 20], "i4")
            names("eb_names", ["steel", ""])
            add("connect1", np.add(cells[:2], 1), "i4").elem_type = "HEX27"
            add("connect2", np.add(cells[2:], 1), "i4").elem_type = "hex"
            add("elem_num_map", [7, 8, 9], "i4")
            add("ss_prop1", [1], "i4")
            names("ss_names", ["end"])
            add("elem_ss1", [3], "i4"), add("side_ss1", [2], "i4")
            add("ns_prop1", [1], "i4")
            names("ns_names", ["end"])
            add("node_ns1", np.flatnonzero(points[:, 0] == 3) + 1, "i4")
            names("name_nod_var", ["T", "disp_x", "disp_y", "disp_z"])
            add("vals_nod_var1", [temperature(points, time) for time in (0, 0.5)], "f8", True)
            [add(f"vals_nod_var{2 + k}", [0 * points[:, k], points[:, k] / 100], "f8", True) for k in range(3)]
            if kind != "NETCDF4":
                names("name_elem_var", [f"stress_{part}" for part in ("xy", "xx", "yy", "zz", "yz", "zx")])
                [add(f"vals_elem_var{k}eb2", [[0], [k]], "f8", True) for k in range(1, 7)]
    points, cells = numbered(bricks())
    meshio.write("meshio.e", meshio.Mesh(points, [("hexahedron", cells)], {"T": temperature(points)}))


def xdmf():
    folder("xdmf")
    points, cells = numbered(bricks())
    with meshio.xdmf.TimeSeriesWriter("series.xdmf") as writer:
        writer.write_points_cells(points, [("hexahedron", cells)])
        for time in 0, 0.5:
            writer.write_data(time, {"T": temperature(points, time)}, {"n": [np.arange(3.0) + time]})


def vtkhdf():
    folder("vtkhdf")

    def heated(data, time=0):
        values = temperature([data.GetPoint(point) for point in range(data.GetNumberOfPoints())], time)
        array = numpy_support.numpy_to_vtk(values, deep=True)
        array.SetName("T")
        data.GetPointData().Initialize()
        data.GetPointData().SetScalars(array)
        return data

    def cells(kind, length, start):
        source = vtk.vtkCellTypeSource(cell_type=kind, blocks_dimensions=(length, 2, 1))
        move = vtk.vtkTransform()
        move.Translate(start, 0, 0)
        return vtk.vtkTransformFilter(transform=move)(source())

    class Series(VTKPythonAlgorithmBase):
        def RequestInformation(self, request, inputs, outputs):
            info, keys = outputs.GetInformationObject(0), vtk.vtkStreamingDemandDrivenPipeline
            info.Set(keys.TIME_STEPS(), [0, 0.1], 2)
            info.Set(keys.TIME_RANGE(), [0, 0.1], 2)
            return 1

        def RequestData(self, request, inputs, outputs):
            time = outputs.GetInformationObject(0).Get(vtk.vtkStreamingDemandDrivenPipeline.UPDATE_TIME_STEP())
            output = vtk.vtkPartitionedDataSet.GetData(outputs)
            [output.SetPartition(k, heated(cells(vtk.VTK_POLYHEDRON, 1 + k, k), time)) for k in range(2)]
            output.GetInformation().Set(output.DATA_TIME_STEP(), time)
            return 1

    def write(name, data):
        writer = vtk.vtkHDFWriter(file_name=name, chunk_size=16)
        writer.SetInputConnection(data.GetOutputPort()) if isinstance(data, Series) else writer.SetInputData(data)
        writer.Write()

    write("partitions.vtkhdf", Series(nInputPorts=0, outputType="vtkPartitionedDataSet"))
    write("image.vtkhdf", heated(vtk.vtkImageData(extent=(2, 5, 0, 1, 0, 2), spacing=(1, 2, 0.5), origin=(-2, 0, 0))))
    blocks = vtk.vtkMultiBlockDataSet()
    for number, name in enumerate(["left", "right"]):
        blocks.SetBlock(number, heated(cells(vtk.VTK_HEXAHEDRON, 1 + number, number)))
        blocks.GetMetaData(number).Set(blocks.NAME(), name)
    write("blocks.vtkhdf", blocks)
    # HDF5 reserves room in every index of chunks, which packs to almost nothing.
    run("gzip -9n *.vtkhdf")


if __name__ == "__main__":
    for make in calculix, openfoam, exodus, xdmf, vtkhdf:
        make()
