doctor-c = Compilateur C
doctor-c-remedy = Les sujets en C en ont besoin. Sous Debian ou Ubuntu : apt install gcc libc6-dev
doctor-rust = Compilateur Rust
doctor-rust-remedy = Seuls les sujets en Rust en ont besoin. Installez-le depuis https://rustup.rs
doctor-runs = Un dialogue à graine fixée sous un terminal
doctor-runs-remedy = Vérifiez que /dev/pts est monté, et réglez TMPDIR sur un dossier sans espace où l'exécution est permise (sans noexec).
doctor-sanitizers = Sanitizers, pour les tests de mémoire et la ligne des plantages
doctor-sanitizers-remedy = Les tests de mémoire sont ignorés. Installez libasan et libubsan pour gcc, ou libclang-rt-dev pour clang.
doctor-landlock = Landlock, qui tient les programmes à l'écart de vos fichiers
doctor-landlock-remedy = `grade` exige --no-sandbox ici. Utilisez Linux 5.13 ou plus avec landlock dans son option de démarrage lsm=, ou corrigez dans un conteneur jetable.
doctor-signals = Signaux entre les processus d'un même programme
doctor-signals-remedy = Un programme ne peut signaler que son premier processus ou tout son groupe. Linux 6.12 lève cette limite.
doctor-seccomp = Seccomp, qui interdit les sockets et les processus errants
doctor-seccomp-remedy = `grade` exige --no-sandbox ici. Utilisez un noyau Linux natif plutôt qu'un émulateur.
doctor-notify = Notification de chaque lecture
doctor-notify-remedy = Les programmes sont observés par /proc à la place : mêmes notes, plus lent. Utilisez Linux 5.5 ou plus, hors de gVisor ou d'un autre écouteur seccomp.
doctor-proc = L'appel système dans lequel un programme est bloqué
doctor-proc-remedy = Un programme endormi est supposé attendre une saisie. Utilisez un noyau Linux natif avec /proc monté.
