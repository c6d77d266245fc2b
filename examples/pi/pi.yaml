name: pi
title: Pi by counting (MPI example)
command: [./pi, "{radius}"]
mpi: true
parameters:
  radius: {type: integer, default: 10000, min: 1, max: 1000000}
phases:
  count: {pattern: 'count (\S+) s', unit: s}
  total: {pattern: 'total (\S+) s', unit: s}
check: {pattern: '(\d+) points inside'}
