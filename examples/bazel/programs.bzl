"""Makes installed programs into files that actions can depend on."""

def _programs_on_path(ctx):
    for name in ctx.attr.names:
        ctx.symlink(ctx.which(name) or fail(name + " is not on PATH"), name)
    ctx.file("BUILD.bazel", "exports_files({})".format(ctx.attr.names))

programs_on_path = repository_rule(
    implementation = _programs_on_path,
    attrs = {"names": attr.string_list()},
    environ = ["PATH"],
)
