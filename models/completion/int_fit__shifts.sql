{{ onomast.fit_shifts() }}
