"""Runs compute shaders through wgpu, whose naga translates each before the driver sees it.

For each module on the command line it dispatches one workgroup, and prints a line of JSON: the
words of the buffer at binding 1, or why wgpu refused it. It needs the Python that has wgpu-py.
"""

import json
import sys
from pathlib import Path

import wgpu

OUTPUT_BYTES = 4 * 2048


def dispatch(device, module):
    usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
    output = device.create_buffer(size=OUTPUT_BYTES, usage=usage)
    stage = {"module": device.create_shader_module(code=module), "entry_point": "main"}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    group = device.create_bind_group(
        layout=pipeline.get_bind_group_layout(0),
        entries=[{"binding": 1, "resource": {"buffer": output}}],
    )
    encoder = device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, group)
    compute.dispatch_workgroups(1)
    compute.end()
    device.queue.submit([encoder.finish()])
    return device.queue.read_buffer(output).cast("I").tolist()


def main():
    device = wgpu.gpu.request_adapter_sync().request_device_sync(required_features=["subgroup"])
    for path in sys.argv[1:]:
        try:
            print(json.dumps(dispatch(device, Path(path).read_bytes())))
        except wgpu.GPUError as error:
            print(json.dumps(str(error)))


if __name__ == "__main__":
    main()
