"""Rules with one action for each shader, which caches and remote executors take one by one."""

def _program(name):
    return attr.label(default = "@programs//:" + name, allow_single_file = True, cfg = "exec")

def _glsl_shaders(ctx):
    modules = []
    for source in ctx.files.srcs:
        module = ctx.actions.declare_file(ctx.label.name + "/" + source.basename + ".spv")
        ctx.actions.run(
            executable = ctx.file._glslang,
            arguments = ["--quiet", "-V", "-g", source.path, "-o", module.path],
            inputs = [source],
            outputs = [module],
            mnemonic = "Glslang",
        )
        modules.append(module)
    return DefaultInfo(files = depset(modules))

glsl_shaders = rule(
    doc = "Compiles GLSL with its debug info.",
    implementation = _glsl_shaders,
    attrs = {
        "srcs": attr.label_list(allow_files = True),
        "_glslang": _program("glslangValidator"),
    },
)

def _spvslim_shaders(ctx):
    shipped, twins = [], []
    for module in ctx.files.srcs:
        stem = module.basename.removesuffix(".spv")
        main = ctx.actions.declare_file(ctx.label.name + "/" + stem + (".h" if ctx.attr.embed else ".spv"))
        reflection = ctx.actions.declare_file(stem + ".json", sibling = main)
        twin = ctx.actions.declare_file(ctx.label.name + ".debug/" + stem + ".dbg.spv")

        arguments = ctx.actions.args().add_all(ctx.attr.flags)
        if ctx.attr.embed:
            arguments.add("--embed")
        arguments.add(reflection, format = "--reflect=%s").add("--debug-out", twin)
        ctx.actions.run(
            executable = ctx.file._spvslim,
            arguments = [arguments.add(module).add("-o", main)],
            inputs = [module],
            outputs = [main, reflection, twin],
            mnemonic = "Spvslim",
            progress_message = "Shipping %{input}",
        )
        shipped += [main, reflection]
        twins.append(twin)
    return [DefaultInfo(files = depset(shipped)), OutputGroupInfo(debug = depset(twins))]

spvslim_shaders = rule(
    doc = """Ships SPIR-V modules, each with its reflection.

    The twins hold the source, so they are not among the target's files: ask for them with
    --output_groups=debug.""",
    implementation = _spvslim_shaders,
    attrs = {
        "srcs": attr.label_list(allow_files = [".spv"]),
        "flags": attr.string_list(default = ["--ship"]),
        "embed": attr.bool(doc = "Write C headers, for the hdrs of a cc_library."),
        "_spvslim": _program("spvslim"),
    },
)
