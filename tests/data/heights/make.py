"""Writes the TIFFs beside this file with GDAL. Needs gdal_translate, gdalwarp and gdalbuildvrt.

The grid has 20 by 18 cells of 10 m. The height in column c of row r from the north is 100 + c + 20 r, but for
columns 2 and 3 of row 1, which have none. Each file marks those in its own way.
"""

import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def grid(name, value, hole):
    rows = (" ".join(str(hole if r == 1 and c in (2, 3) else value(100 + c + 20 * r)) for c in range(20)) for r in range(18))
    header = "ncols 20\nnrows 18\nxllcorner 500000\nyllcorner 4100000\ncellsize 10\n"
    Path(name).write_text(header + ("NODATA_value -1\n" if hole == -1 else "") + "\n".join(rows) + "\n")


def write(name, command):
    subprocess.run([*command.split(), "-q", "--config", "GDAL_PAM_ENABLED", "NO", HERE / name], check=True)


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    grid("dem.asc", float, -1)
    grid("nan.asc", float, "nan")
    grid("void.asc", int, -32768)
    grid("packed.asc", lambda height: 2 * (height - 50), -1)
    subprocess.run("gdalbuildvrt -q -separate two.vrt dem.asc packed.asc".split(), check=True)
    TILES = "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16"
    SMALL = "-co COMPRESS=DEFLATE -co PREDICTOR=2"
    write("alpha.tif", f"gdalwarp -overwrite -dstalpha -dstnodata None {SMALL} dem.asc")
    write("mask.tif", f"gdal_translate --config GDAL_TIFF_INTERNAL_MASK YES -mask mask -a_nodata none {TILES} {SMALL} dem.asc")
    PICTURE = "-of COG -co COMPRESS=JPEG -co BLOCKSIZE=128 -ot Byte -scale 0 1 200 200 -outsize 200 180"
    write("masked_picture.tif", f"gdal_translate {PICTURE} -b 1 -b 1 -b 1 -colorinterp red,green,blue -mask mask -a_nodata none dem.asc")
    write("void.tif", f"gdal_translate -ot Int16 -co ENDIANNESS=BIG {SMALL} void.asc")
    write("vertical.tif", f"gdal_translate -ot UInt16 -a_nodata 0 -a_srs EPSG:32611+5703 -a_scale 0.5 -a_offset 50 {SMALL} packed.asc")
    write("lerc.tif", f"gdal_translate -co COMPRESS=LERC {TILES} nan.asc")
    write("lerc_deflate.tif", "gdal_translate -ot Int16 -co COMPRESS=LERC_DEFLATE dem.asc")
    write("lerc_zstd.cog", "gdal_translate -of COG -co COMPRESS=LERC_ZSTD dem.asc")
    write("lzma.tif", "gdal_translate -co COMPRESS=LZMA dem.asc")
    write("half.tif", "gdal_translate -co NBITS=16 -co COMPRESS=DEFLATE dem.asc")
    write("world.tif", f"gdal_translate -co PROFILE=BASELINE -co TFW=YES {SMALL} nan.asc")
    write("bands.tif", "gdal_translate -ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3 two.vrt")
    write("bands_planar.tif", f"gdal_translate -ot Float32 -co INTERLEAVE=BAND {TILES} {SMALL} two.vrt")
    write("bands_lerc.tif", "gdal_translate -ot Float32 -co COMPRESS=LERC two.vrt")
