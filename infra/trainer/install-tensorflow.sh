#!/bin/sh
# Installs Node and libtensorflow from conda-forge under PREFIX, and compiles tfjs-node against them.
# Run PREFIX/bin/node with NODE_PATH=PREFIX/node_modules. Needs micromamba, g++, make and python3.
#
# Usage: install-tensorflow.sh PREFIX cpu|gpu
#
# tfjs-node's own installer fetches TensorFlow 2.9, which is built for CUDA 11.2.
set -eu

prefix=$(realpath -m "$1")
case $2 in
  cpu) set -- "libtensorflow=2.19.1=cpu*" ;;
  # The CUDA 12.9 builds of this version were withdrawn (conda-forge/tensorflow-feedstock#469).
  # Some kernels are compiled when first used, which takes ptxas and libdevice.
  gpu) set -- "libtensorflow=2.19.1=cuda128*" "cuda-nvcc-tools=12.8" ;;
  *) echo "Usage: $0 PREFIX cpu|gpu" >&2; exit 2 ;;
esac

# The override lets a machine with no GPU install CUDA packages.
CONDA_OVERRIDE_CUDA=12.8 micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge \
  nodejs=24 "$@"
export PATH="$prefix/bin:$prefix/node_modules/.bin:$PATH"

# tfjs-node-gpu is the same binding with another download address. The library decides which device is used.
npm install --prefix "$prefix" --ignore-scripts --no-audit @tensorflow/tfjs-node@4.22.0
cd "$prefix/node_modules/@tensorflow/tfjs-node"
mkdir deps
ln -s "$prefix/lib" "$prefix/include" deps/
npm exec --call "node-pre-gyp rebuild --build-from-source --nodedir='$prefix'"
