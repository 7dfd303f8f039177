packages:
  - git: "{{ env_var('ONOMAST_GIT_URL') }}"
    revision: main
    warn-unpinned: false
