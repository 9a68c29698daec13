project('app', 'c', meson_version: '>=0.60')

glslang = find_program('glslangValidator')
spvslim = find_program('spvslim')

headers = []
foreach shader : ['triangle.vert', 'triangle.frag']
  compiled = custom_target(
    input: '../shaders' / shader,
    output: shader + '.spv',
    command: [glslang, '--quiet', '-V', '-g', '@INPUT@', '-o', '@OUTPUT@'],
  )
  # The twin holds the source. To install the other two, give install_dir: [dir, dir, false].
  shipped = custom_target(
    input: compiled,
    output: [shader + '.h', shader + '.json', shader + '.dbg.spv'],
    command: [
      spvslim, '--ship', '--target-env=vulkan1.0', '--embed', '@INPUT@', '-o', '@OUTPUT0@',
      '--reflect=@OUTPUT1@', '--debug-out=@OUTPUT2@', '--write-if-changed',
    ],
  )
  headers += shipped[0]
endforeach

executable('app', '../app.c', headers)
