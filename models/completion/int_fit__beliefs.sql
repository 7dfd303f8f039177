{{ onomast.fit_beliefs() }}
