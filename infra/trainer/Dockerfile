# The training image for SageMaker and Batch, on x86 with an NVIDIA GPU. The build context is the repository's root.
FROM mambaorg/micromamba:2.5.0 AS tensorflow
USER root
RUN apt-get update && apt-get install --yes --no-install-recommends g++ make python3
COPY infra/trainer/install-tensorflow.sh /tmp/
RUN sh /tmp/install-tensorflow.sh /opt/tensorflow gpu

FROM mambaorg/micromamba:2.5.0
# SageMaker mounts /opt/ml for root.
USER root
COPY --from=tensorflow /opt/tensorflow /opt/tensorflow
ENV PATH=/opt/tensorflow/bin:$PATH
ENV NODE_PATH=/opt/tensorflow/node_modules
# Where TensorFlow looks for libdevice (conda-forge/tensorflow-feedstock#420).
ENV XLA_FLAGS=--xla_gpu_cuda_data_dir=/opt/tensorflow
# The host supplies the driver, and mounts it for an image that asks.
ENV NVIDIA_VISIBLE_DEVICES=all
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
ENV EARLYMARK_DEVICE=gpu

# The source runs as it is, so worker threads find their files. The AWS SDK is a development dependency.
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit && npm cache clean --force
COPY shared shared
COPY functions/trainer.ts functions/

# In this form Node is process 1, and receives SIGTERM.
ENTRYPOINT ["node", "/app/functions/trainer.ts"]
