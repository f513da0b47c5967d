"""Saves every frame and field of some VTKHDF files, as VTK's own reader gives them."""

import sys

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOHDF import vtkHDFReader

output, *files = sys.argv[1:]
found = {}
for number, file in enumerate(files):
    reader = vtkHDFReader()
    reader.SetFileName(file)
    reader.UpdateInformation()
    for k in range(reader.GetNumberOfSteps()):
        reader.SetStep(k)
        reader.Update()
        data = reader.GetOutput()
        if data.IsA("vtkPartitionedDataSet"):
            data = data.GetPartition(0)
        cells = data.GetLines() if data.GetNumberOfLines() else data.GetPolys()
        arrays = {"points": data.GetPoints().GetData(), "corners": cells.GetConnectivityArray()}
        for fields in [data.GetPointData(), data.GetCellData()]:
            for i in range(fields.GetNumberOfArrays()):
                arrays[fields.GetArrayName(i)] = fields.GetArray(i)
        for name, array in arrays.items():
            found[f"{number} {k} {name}"] = vtk_to_numpy(array).copy()
        found[f"{number} {k} time"] = reader.GetTimeValue()
np.savez(output, **found)
