"""Prints the cells and the lowest height of each frame, as ParaView or VTK reads them."""

import sys

path = sys.argv[1]
if path.endswith(".xdmf"):
    from paraview import simple

    reader = simple.OpenDataFile(path)
    for time in reader.TimestepValues:
        reader.UpdatePipeline(time)
        information = reader.GetDataInformation()
        print(f"{information.GetNumberOfCells()}:{information.GetBounds()[4]:.5f}")
else:
    from vtkmodules.vtkIOHDF import vtkHDFReader

    reader = vtkHDFReader()
    reader.SetFileName(path)
    reader.Update()
    for step in range(reader.GetNumberOfSteps()):
        reader.SetStep(step)
        reader.Update()
        frame = reader.GetOutput()
        print(f"{frame.GetNumberOfCells()}:{frame.GetBounds()[4]:.5f}")
