# A small shell: processes, pipes, redirections, background jobs and Ctrl-C.
version: 1
title: A small shell
points: 10
reference: reference
wrong: wrong
exercises:
  - id: shell
    points: 10
    language: c
    source: shell.c
    rules:
      - {id: by-hand, title: Commands are started with fork and exec, forbid: ["system()", "popen()"], cap: 25%}
    scenarios:
      - id: commands
        title: It waits for each command before the next prompt
        dialogue: |
          $ [[sleep 5]]
          $ [[echo one two]]
          one two
          $ [[no-such-command]]
          no-such-command: not found
          $ [[exit]]
      - id: cd
        title: cd changes the shell's own folder
        env: {HOME: /usr}
        dialogue: |
          $ [[cd /tmp]]
          $ [[pwd]]
          /tmp
          $ [[cd]]
          $ [[pwd]]
          /usr
          $ [[^D]]
      - id: pipes
        title: Commands can be joined by pipes
        weight: 2
        dialogue: |
          $ [[seq 100000 | grep 7777 | wc -l]]
          19
          $ [[exit]]
      - id: redirections
        title: "> replaces a file, and < reads one"
        dialogue: |
          $ [[echo a longer line > notes]]
          $ [[echo short > notes]]
          $ [[cat < notes]]
          short
          $ [[exit]]
      - id: background
        title: A command that ends with & runs in the background, until wait
        dialogue: |
          $ [[sleep 10 &]]
          $ [[echo meanwhile]]
          meanwhile
          $ [[wait]]
          done
          $ [[exit]]
      - id: interrupt
        title: Ctrl-C stops the command, and not the shell
        dialogue: |
          $ [[sleep 100]]
          [[^C]]
          $ [[echo still here]]
          still here
          $ [[exit]]
