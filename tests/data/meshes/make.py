"""Writes the lidar files beside this file. Needs laspy with lazrs. tests/suite/meshes/las.rs has the same values."""

from pathlib import Path

import laspy
import numpy as np

k = np.arange(5)
for name, version, point_format, color_scale in [("legacy.las", "1.2", 3, 1), ("extended.laz", "1.4", 8, 256)]:
    header = laspy.LasHeader(version=version, point_format=point_format)
    header.scales, header.offsets = [0.001] * 3, [500000, 5400000, 0]
    header.add_extra_dim(laspy.ExtraBytesParams("echo", "i2", scales=np.array([0.5]), offsets=np.array([10.0])))
    cloud = laspy.LasData(header)
    cloud.x, cloud.y, cloud.z = 512345.001 + k, 5412345.002 + k * k, 100.003 - k
    cloud.intensity, cloud.classification, cloud.gps_time, cloud.echo = 1000 * k, 2 + k, 3e8 + k / 4, 8.5 + k
    cloud.return_number, cloud.number_of_returns, cloud.synthetic, cloud.withheld = 1 + k, 5 + 0 * k, k == 1, k == 4
    cloud.red, cloud.green, cloud.blue = (255 - k) * color_scale, k * color_scale, (7 + 0 * k) * color_scale
    cloud.write(Path(__file__).with_name(name))
