{{ onomast.fit_solutions() }}
