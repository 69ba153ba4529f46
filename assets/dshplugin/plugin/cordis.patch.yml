- insert:
    - id: mcptray
      name: dsh-mcptray
