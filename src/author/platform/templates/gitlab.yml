# Written by `bareme export gitlab`. The grader and the assignment are in .bareme/.
bareme:
  stage: test
  image: "@IMAGE@"
  interruptible: true
  timeout: 15 minutes
  variables:
    CLICOLOR_FORCE: "1"
  before_script:
    - |
      missing=$(@PACKAGES@)
      if [ -n "$missing" ]; then
        apt-get update
        echo "$missing" | xargs apt-get install -y --no-install-recommends
      fi
  script:
    - rm -f bareme.xml bareme.html
    - chmod +x .bareme/bin/bareme
    - .bareme/bin/bareme check .bareme . @OPTIONS@ --format junit=bareme.xml --format html=bareme.html
  artifacts:
    when: always
    paths: [bareme.html]
    reports:
      junit: bareme.xml
