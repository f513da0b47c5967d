"""Run by pvpython: saves every frame and field, as each XDMF reader gives them."""

import sys

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

folder, output, *stems = sys.argv[1:]
found = {}
for stem in stems or ["cloth", "obstacles"]:
    path = [f"{folder}/{stem}.xdmf"]
    readers = [
        simple.XDMFReader(FileNames=path),
        simple.Xdmf3ReaderS(FileName=path),
        simple.Xdmf3ReaderT(FileName=path),
    ]
    for number, reader in enumerate(readers):
        for k, time in enumerate(reader.TimestepValues):
            reader.UpdatePipeline(time)
            data = servermanager.Fetch(reader)
            if data.IsA("vtkMultiBlockDataSet"):
                data = data.GetBlock(0)
            arrays = {
                "Points": data.GetPoints().GetData(),
                "Polygons/Connectivity": data.GetCells().GetConnectivityArray(),
            }
            for group in ["PointData", "CellData"]:
                fields = getattr(data, "Get" + group)()
                for i in range(fields.GetNumberOfArrays()):
                    arrays[f"{group}/{fields.GetArrayName(i)}"] = fields.GetArray(i)
            for name, array in arrays.items():
                found[f"{stem} {number} {k} {name}"] = vtk_to_numpy(array).copy()
np.savez(output, **found)
