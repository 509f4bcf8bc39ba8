test('formats', executable('formats', 'formats.c', dependencies: support_dep), suite: 'ops')

case_sources = files('main.c', 'choices.c')
foreach operation : operations
  case_sources += files(operation + '.c')
endforeach
check_ops = executable('check-ops', case_sources, dependencies: support_dep)
large = executable('large', 'large.c', 'large-filters.c', 'large-measurements.c',
  dependencies: support_dep)

foreach target : usual_targets
  setup = targets[target]
  foreach operation : operations
    test('@0@ (@1@)'.format(operation, target), check_ops,
      args: ['--backend', setup['backend'], '--operation', operation,
        sanitized ? ['--cases=100', '--seed=2'] : []],
      suite: ['ops', target], kwargs: setup['test'])
  endforeach
  if target != 'fake'
    test('large (@0@)'.format(target), large, args: target, suite: ['ops', 'large', target],
      kwargs: setup['test'])
  endif
endforeach
