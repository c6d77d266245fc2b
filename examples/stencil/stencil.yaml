name: stencil
title: Heat stencil (OpenMP example)
command: [./stencil, "{size}", "{steps}"]
parameters:
  size: {type: integer, default: 50000, min: 1, help: Cells in the rod.}
  steps: {type: integer, default: 1000, min: 1}
time: {pattern: 'took (\S+) s', unit: s}
check: {pattern: 'heat (\S+)'}
weak_scaling: size
