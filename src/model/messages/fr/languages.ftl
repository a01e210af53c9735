build-lacks-main = { $name } n'a pas de `main` : il n'y a pas de programme à lancer.
line-failed = Cette ligne a échoué : { $cause }
no-jdk = aucun JDK de version { $oldest } ou plus n'a été trouvé. Installez-en un, ou indiquez son dossier dans JAVA_HOME.
