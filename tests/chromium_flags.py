SOFTWARE_GPU = [
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    # SwiftShader's own way of clearing workgroup memory takes seconds to compile for each shader.
    "--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension",
]
# For a page's init script. wllama's threads spin while another test process has their core.
ONE_CORE = (
    "Object.defineProperty(navigator, 'hardwareConcurrency', { value: 1, configurable: true })"
)
