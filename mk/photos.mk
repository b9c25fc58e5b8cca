CORE_LIBS += -ljpeg -lexif
APT_BUILD += libjpeg-dev libexif-dev
