collect_ignore = ["line-reader"]  # a package of its own, whose tests need it installed
